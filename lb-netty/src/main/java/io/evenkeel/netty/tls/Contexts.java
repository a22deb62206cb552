package io.evenkeel.netty.tls;

import io.evenkeel.core.internal.Text;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.util.List;
import javax.net.ssl.SSLException;

/** The settings that every TLS context shares. */
final class Contexts {
  private Contexts() {}

  static SslContext build(SslContextBuilder builder, List<String> protocols) {
    if (protocols.isEmpty()) {
      // This may carry a relay. Netty's BoringSSL engine ends both directions with either one's
      // close_notify, and what it drops then looks like a clean end.
      builder.sslProvider(SslProvider.JDK);
    } else {
      builder.applicationProtocolConfig(
          new ApplicationProtocolConfig(
              ApplicationProtocolConfig.Protocol.ALPN,
              ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
              ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
              protocols));
    }
    try {
      return builder.protocols("TLSv1.3", "TLSv1.2").build();
    } catch (SSLException failure) {
      throw new IllegalArgumentException("cannot set up TLS: " + Text.of(failure), failure);
    }
  }
}

package io.evenkeel.netty.tls;

import io.evenkeel.core.internal.Text;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.util.List;
import javax.net.ssl.SSLException;

/** The settings that every TLS context shares. */
final class Contexts {
  private Contexts() {}

  static SslContext build(SslContextBuilder builder, List<String> protocols) {
    if (!protocols.isEmpty()) {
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

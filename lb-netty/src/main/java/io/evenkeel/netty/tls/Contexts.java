package io.evenkeel.netty.tls;

import io.evenkeel.core.internal.Text;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/** The settings that TLS toward clients and toward upstreams share. */
final class Contexts {
  private Contexts() {}

  static SslContext build(
      SslContextBuilder builder, SslProvider provider, TlsPolicy policy, List<String> protocols) {
    try {
      return builder
          .sslProvider(provider)
          .protocols(policy.versionArray())
          .applicationProtocolConfig(alpn(protocols))
          .build();
    } catch (SSLException failure) {
      throw new IllegalArgumentException("cannot set up TLS: " + Text.of(failure), failure);
    }
  }

  static ApplicationProtocolConfig alpn(List<String> protocols) {
    return protocols.isEmpty()
        ? ApplicationProtocolConfig.DISABLED
        : new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            protocols);
  }

  /** Keeps to the cipher suites that HTTP/2 permits (RFC 9113 9.2.2). */
  static SslContextBuilder withModernSuites(SslContextBuilder builder, TlsPolicy policy) {
    return builder.ciphers(policy.modernSuites(), SupportedCipherSuiteFilter.INSTANCE);
  }

  /**
   * Makes a second handshake end a connection of the JDK's, as it does one of BoringSSL's. The JDK
   * has a switch for that only for the whole JVM, but cannot shake hands without a cipher suite.
   */
  static void refuseRenegotiation(SslHandler handler) {
    SSLEngine engine = handler.engine();
    handler
        .handshakeFuture()
        .addListener(
            done -> {
              if (done.isSuccess() && engine.getSession().getProtocol().equals("TLSv1.2")) {
                engine.setEnabledCipherSuites(new String[0]);
              }
            });
  }
}

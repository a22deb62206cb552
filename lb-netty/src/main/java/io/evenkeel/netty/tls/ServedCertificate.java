package io.evenkeel.netty.tls;

import static io.netty.handler.ssl.ApplicationProtocolNames.HTTP_2;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.channel.workaround.HalfClosedBoringSsl;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.security.cert.X509Certificate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One certificate of a listener, with a context for each kind of client. Immutable. */
final class ServedCertificate {
  final Identity identity;
  private final List<String> protocols;
  private final boolean listsOlderSuites;
  private final SslContext jdk;

  /** For clients that have no cipher suite that HTTP/2 permits, and so are not offered it. */
  private final SslContext legacy;

  /** Null if BoringSSL is absent, or cannot serve every client with this certificate. */
  private final @Nullable SslContext boringSsl;

  ServedCertificate(
      Identity identity,
      ClientAuth auth,
      List<X509Certificate> clientCas,
      TlsPolicy policy,
      List<String> protocols) {
    this.listsOlderSuites = policy.listsOlderSuites();
    this.identity = identity;
    this.protocols = List.copyOf(protocols);
    SslContextBuilder builder =
        Contexts.withModernSuites(
                SslContextBuilder.forServer(identity.key(), identity.chain()), policy)
            .clientAuth(auth);
    if (!clientCas.isEmpty()) {
      builder.trustManager(clientCas);
    }
    jdk = Contexts.build(builder, SslProvider.JDK, policy, protocols);
    legacy =
        new JdkSslContext(
            ((JdkSslContext) jdk).context(),
            /* isClient= */ false,
            /* ciphers= */ null,
            (given, usual, supported) -> policy.suitesOr(usual).toArray(String[]::new),
            Contexts.alpn(protocols.stream().filter(name -> !name.equals(HTTP_2)).toList()),
            auth,
            policy.versionArray(),
            /* startTls= */ false);
    // BoringSSL refuses clients' certificates with Ed25519, P-521 or RSA-PSS keys.
    boolean suitsBoringSsl =
        identity.type().suitsBoringSsl() && auth == ClientAuth.NONE && policy.suitsBoringSsl();
    boringSsl =
        suitsBoringSsl && OpenSsl.isAvailable()
            ? Contexts.build(builder, SslProvider.OPENSSL, policy, protocols)
            : null;
    if (boringSsl == null || !HalfClosedBoringSsl.isAvailable()) {
      identity.names().forEach(ServedCertificate::requireJdkToServe);
    }
  }

  private static void requireJdkToServe(String name) {
    if (!ServerNames.passesJdkServer(name.replace('*', 'x'))) {
      throw new IllegalArgumentException(
          "the JDK's TLS turns away clients that ask for the certificate's name "
              + Text.quoted(name)
              + "; start Java with -D"
              + ServerNames.IGNORED_EXTENSIONS
              + "=server_name");
    }
  }

  SslContext contextFor(ClientHello hello, @Nullable String name) {
    if (!hello.accepts(identity.type()) || (listsOlderSuites && !hello.speaksTls13())) {
      return legacy;
    }
    return boringSsl == null || prefersJdk(hello, name) ? jdk : boringSsl;
  }

  private boolean prefersJdk(ClientHello hello, @Nullable String name) {
    if (!HalfClosedBoringSsl.isAvailable() && mayHalfClose(hello)) {
      return true;
    }
    // An application's own relay may call SslHandler.closeOutbound(), which has no workaround.
    return protocols.isEmpty() && (name == null || ServerNames.passesJdkServer(name));
  }

  /** Neither TLS 1.2 nor HTTP/2 has a half-close. */
  private boolean mayHalfClose(ClientHello hello) {
    return hello.speaksTls13()
        && !protocols.stream().filter(hello::offers).findFirst().orElse("").equals(HTTP_2);
  }
}

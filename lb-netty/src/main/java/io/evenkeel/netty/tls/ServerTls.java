package io.evenkeel.netty.tls;

import io.netty.channel.ChannelHandler;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslHandler;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * The certificates that a listener shows, and those that it asks of clients.
 *
 * <pre>{@code
 * ServerTls tls = ServerTls.builder().certificate(Path.of("fullchain.pem"), Path.of("privkey.pem")).build();
 * HttpProxy.builder().ingress(Ingress.builder().tls(tls).build())
 * }</pre>
 *
 * <p>Immutable.
 */
public final class ServerTls {
  private final List<Identity> identities;
  private final List<X509Certificate> clientCas;
  private final ClientAuth clientAuth;
  private final TlsPolicy policy;

  private ServerTls(Builder builder) {
    identities = List.copyOf(builder.identities);
    clientCas = builder.clientCas;
    clientAuth = builder.clientAuth;
    policy = builder.policy;
  }

  /** Starts without a certificate. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Makes a handler for each client's pipeline, for an application that builds its own. Call this
   * once, and the result from any thread.
   *
   * @param protocols what to offer by ALPN, best first. If empty, the JDK's TLS is preferred even
   *     where BoringSSL is present, since only its {@link SslHandler#closeOutbound()} half-closes.
   * @throws IllegalArgumentException if a certificate has a name, such as one with an underscore,
   *     for which the TLS provider would turn clients away
   */
  public Supplier<ChannelHandler> handlers(List<String> protocols) {
    CertificateChoice certificates =
        new CertificateChoice(
            identities.stream()
                .map(
                    identity ->
                        new ServedCertificate(identity, clientAuth, clientCas, policy, protocols))
                .toList());
    return () -> new HelloHandler(certificates);
  }

  /** Every certificate that it may send, issuers included. */
  public List<X509Certificate> certificates() {
    return identities.stream().flatMap(identity -> identity.chain().stream()).distinct().toList();
  }

  /**
   * Collects the settings. Its methods read their files at once, and throw {@link
   * IllegalArgumentException} naming the file and what is wrong with it. Not thread-safe.
   */
  public static final class Builder {
    private final List<Identity> identities = new ArrayList<>();
    private List<X509Certificate> clientCas = List.of();
    private ClientAuth clientAuth = ClientAuth.NONE;
    private TlsPolicy policy = TlsPolicy.USUAL;

    private Builder() {}

    /**
     * Adds a certificate, which is shown to clients that ask for one of its DNS names. The first is
     * also shown to all others. A name may have several, with keys of different kinds: each client
     * gets one that it can use, and an RSA one only if it can use no other.
     *
     * @param chain the certificate, followed by its issuers in any order
     * @param key its private key, without a passphrase; may be the same file
     */
    public Builder certificate(Path chain, Path key) {
      identities.add(Identity.read(chain, key));
      return this;
    }

    /** The versions to speak, of {@code TLSv1.2} and {@code TLSv1.3}. Default: both. */
    public Builder versions(Collection<String> versions) {
      policy = policy.withVersions(versions);
      return this;
    }

    /**
     * The cipher suites to use, best first, by their IANA or OpenSSL names. A version of which none
     * is listed keeps its usual ones.
     */
    public Builder ciphers(Collection<String> suites) {
      policy = policy.withCiphers(suites);
      return this;
    }

    /** Refuses clients without a certificate that one of these authorities issued. */
    public Builder requireClientCertificate(Path authorities) {
      return clients(authorities, ClientAuth.REQUIRE);
    }

    /**
     * Takes clients without a certificate, but refuses one that these authorities did not issue.
     */
    public Builder requestClientCertificate(Path authorities) {
      return clients(authorities, ClientAuth.OPTIONAL);
    }

    private Builder clients(Path authorities, ClientAuth auth) {
      clientCas = new PemFile(authorities).certificates();
      clientAuth = auth;
      return this;
    }

    /**
     * Makes an immutable copy of the current settings.
     *
     * @throws IllegalStateException if there is no certificate
     * @throws IllegalArgumentException if the listed cipher suites fit none
     */
    public ServerTls build() {
      if (identities.isEmpty()) {
        throw new IllegalStateException("TLS on a listener needs a certificate");
      }
      if (identities.stream().noneMatch(each -> policy.hasSuiteFor(each.type().isRsa()))) {
        throw new IllegalArgumentException(
            "no listed cipher suite of TLS 1.2 fits the certificate's key; an RSA key needs one with RSA in its name, and any other ECDSA");
      }
      return new ServerTls(this);
    }
  }
}

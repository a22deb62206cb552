package io.evenkeel.netty.tls;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.netty.channel.Channel;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * How to speak TLS to upstreams. By default their chain is verified against the JDK's authorities,
 * and their name against the upstream's {@link Upstream#HOST_NAME} label, or else its host.
 *
 * <pre>{@code
 * ClientTls tls = ClientTls.builder().ca(Path.of("ca.pem")).serverName("orders.internal").build();
 * Dialer dialer = Dialer.builder().tls(tls).build();
 * }</pre>
 *
 * <p>Immutable.
 */
public final class ClientTls {
  private final List<X509Certificate> cas;
  private final @Nullable Identity identity;
  private final @Nullable String serverName;
  private final boolean verify;
  private final TlsPolicy policy;

  private ClientTls(Builder builder) {
    cas = builder.cas;
    identity = builder.identity;
    serverName = builder.serverName;
    verify = builder.verify;
    policy = builder.policy;
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Makes a handler for each connection to an upstream. Call this once, and the result from any
   * thread. A session is resumed only with the name and port that it was made for.
   *
   * @param protocols what to offer by ALPN, best first. With {@code h2} among them, only the cipher
   *     suites that HTTP/2 permits are offered, and renegotiation is refused.
   */
  public BiFunction<Channel, Upstream, SslHandler> handlers(List<String> protocols) {
    boolean http2 = protocols.contains(ApplicationProtocolNames.HTTP_2);
    SslContextBuilder builder = SslContextBuilder.forClient().endpointIdentificationAlgorithm(null);
    if (verify) {
      builder.trustManager(new UpstreamTrust(cas));
    } else {
      builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
    }
    if (http2) {
      Contexts.withModernSuites(builder, policy);
    } else if (!policy.listed().isEmpty()) {
      builder.ciphers(
          null, (given, usual, supported) -> policy.suitesOr(usual).toArray(String[]::new));
    }
    if (identity != null) {
      builder.keyManager(identity.key(), identity.chain());
    }
    // BoringSSL refuses upstreams' certificates with Ed25519, P-521 or RSA-PSS keys.
    SslContext context = Contexts.build(builder, SslProvider.JDK, policy, protocols);
    return (channel, upstream) -> {
      InetSocketAddress peer =
          upstream.address() instanceof InetSocketAddress address
              ? address
              : InetSocketAddress.createUnresolved("localhost", 0);
      String host = upstream.labels().getOrDefault(Upstream.HOST_NAME, peer.getHostString());
      String name = requireNonNullElse(serverName, host);
      String undotted = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
      SslHandler handler = context.newHandler(channel.alloc(), undotted, peer.getPort());
      askFor(undotted, handler.engine());
      if (http2) {
        Contexts.refuseRenegotiation(handler);
      }
      return AfterCloseNotify.guard(handler);
    };
  }

  /** By itself the JDK would send no name that lacks a dot or has an underscore. */
  private void askFor(String name, SSLEngine engine) {
    SSLParameters parameters = engine.getSSLParameters();
    boolean address = name.contains(":") || IpLiterals.parse(name) != null;
    if (!address) {
      parameters.setServerNames(List.of(ServerNames.toSni(name)));
    }
    if (verify && (address || ServerNames.isValidForJdk(name))) {
      parameters.setEndpointIdentificationAlgorithm(UpstreamTrust.BY_JDK);
    }
    engine.setSSLParameters(parameters);
  }

  /** The certificate that it shows and its issuers, or none. */
  public List<X509Certificate> certificates() {
    return identity == null ? List.of() : identity.chain();
  }

  /**
   * Collects the settings. Its methods read their files at once, and throw {@link
   * IllegalArgumentException} naming the file and what is wrong with it. Not thread-safe.
   */
  public static final class Builder {
    private List<X509Certificate> cas = List.of();
    private @Nullable Identity identity;
    private @Nullable String serverName;
    private boolean verify = true;
    private TlsPolicy policy = TlsPolicy.USUAL;

    private Builder() {}

    /** Trusts the authorities in this file, and no others. */
    public Builder ca(Path authorities) {
      cas = new PemFile(authorities).certificates();
      return this;
    }

    /**
     * The name to ask for and to verify, which is also a probe's {@code Host}. Default: the
     * upstream's own.
     */
    public Builder serverName(String name) {
      Upstream.of(name, 443);
      serverName = name;
      return this;
    }

    /** The certificate to show to upstreams that ask for one. */
    public Builder certificate(Path chain, Path key) {
      identity = Identity.read(chain, key);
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

    /** With false, anybody on the path can pose as the upstream. Default true. */
    public Builder verify(boolean verify) {
      this.verify = verify;
      return this;
    }

    /** Makes an immutable copy of the current settings. */
    public ClientTls build() {
      return new ClientTls(this);
    }
  }
}

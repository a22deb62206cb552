package io.evenkeel.netty.tls;

import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandler;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SniHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.Mapping;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  private ServerTls(Builder builder) {
    identities = List.copyOf(builder.identities);
    clientCas = builder.clientCas;
    clientAuth = builder.clientAuth;
  }

  /** Starts without a certificate. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Makes a handler for each client's pipeline, for an application that builds its own. Call this
   * once, and the result from any thread.
   *
   * @param protocols what to offer by ALPN, best first. If empty, the JDK's TLS is used even where
   *     BoringSSL is present, since only it can half-close.
   */
  public Supplier<ChannelHandler> handlers(List<String> protocols) {
    List<SslContext> contexts = identities.stream().map(it -> context(it, protocols)).toList();
    Map<String, SslContext> byName = new HashMap<>();
    for (int index = 0; index < contexts.size(); index++) {
      for (String name : identities.get(index).names()) {
        byName.putIfAbsent(name, contexts.get(index));
      }
    }
    Mapping<String, SslContext> choice =
        name -> {
          if (name == null) {
            return contexts.get(0);
          }
          String wildcard = "*" + name.substring(Math.max(0, name.indexOf('.')));
          return byName.getOrDefault(name, byName.getOrDefault(wildcard, contexts.get(0)));
        };
    return () ->
        new SniHandler(choice) {
          @Override
          protected SslHandler newSslHandler(SslContext context, ByteBufAllocator allocator) {
            return AfterCloseNotify.guard(super.newSslHandler(context, allocator));
          }
        };
  }

  private SslContext context(Identity identity, List<String> protocols) {
    SslContextBuilder builder =
        SslContextBuilder.forServer(identity.key(), identity.chain()).clientAuth(clientAuth);
    return Contexts.build(
        clientCas.isEmpty() ? builder : builder.trustManager(clientCas), protocols);
  }

  /**
   * Collects the settings. Its methods read their files at once, and throw {@link
   * IllegalArgumentException} naming the file and what is wrong with it. Not thread-safe.
   */
  public static final class Builder {
    private final List<Identity> identities = new ArrayList<>();
    private List<X509Certificate> clientCas = List.of();
    private ClientAuth clientAuth = ClientAuth.NONE;

    private Builder() {}

    /**
     * Adds a certificate, which is shown to clients that ask for one of its DNS names. The first is
     * also shown to all others.
     *
     * @param chain the certificate, followed by its issuers in any order
     * @param key its private key, without a passphrase; may be the same file
     */
    public Builder certificate(Path chain, Path key) {
      identities.add(Identity.read(chain, key));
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
     */
    public ServerTls build() {
      if (identities.isEmpty()) {
        throw new IllegalStateException("TLS on a listener needs a certificate");
      }
      return new ServerTls(this);
    }
  }
}

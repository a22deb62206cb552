package io.evenkeel.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Finds the certificate that a connection's peer showed. */
public final class PeerCertificate {
  private PeerCertificate() {}

  /** An HTTP/2 stream's channel has no TLS handler of its own, so its parent is asked. */
  public static Optional<X509Certificate> of(@Nullable Channel channel) {
    if (channel == null) {
      return Optional.empty();
    }
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls == null) {
      return of(channel.parent());
    }
    try {
      Certificate[] chain = tls.engine().getSession().getPeerCertificates();
      return chain[0] instanceof X509Certificate own ? Optional.of(own) : Optional.empty();
    } catch (SSLPeerUnverifiedException showedNone) {
      return Optional.empty();
    }
  }
}

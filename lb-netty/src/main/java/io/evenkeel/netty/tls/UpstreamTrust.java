package io.evenkeel.netty.tls;

import io.evenkeel.core.internal.Text;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Verifies an upstream as the JDK does. If the engine does not ask the JDK to verify the name,
 * which it cannot for every name, then this does.
 */
final class UpstreamTrust extends X509ExtendedTrustManager {
  /** The endpoint identification algorithm with which the JDK verifies names. */
  static final String BY_JDK = "HTTPS";

  private final X509ExtendedTrustManager jdk;

  /** Trusts these authorities, or the JDK's own if there are none. */
  UpstreamTrust(List<X509Certificate> authorities) {
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (X509Certificate authority : authorities) {
        store.setCertificateEntry(Integer.toString(store.size()), authority);
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(authorities.isEmpty() ? null : store);
      jdk = (X509ExtendedTrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException failure) {
      throw new IllegalArgumentException("cannot set up TLS: " + Text.of(failure), failure);
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    jdk.checkServerTrusted(chain, authType, engine);
    String name = engine.getPeerHost().toLowerCase(Locale.ROOT);
    if (!BY_JDK.equals(engine.getSSLParameters().getEndpointIdentificationAlgorithm())
        && Collections.disjoint(ServerNames.of(chain[0]), ServerNames.serving(name))) {
      throw new CertificateException(
          "no DNS name in the certificate's subjectAltName matches " + Text.quoted(name));
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    throw notAnUpstreamsEngine();
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw notAnUpstreamsEngine();
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    throw notAnUpstreamsEngine();
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    throw notAnUpstreamsEngine();
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw notAnUpstreamsEngine();
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return jdk.getAcceptedIssuers();
  }

  private static CertificateException notAnUpstreamsEngine() {
    return new CertificateException("only an upstream is verified here, and only for an SSLEngine");
  }
}

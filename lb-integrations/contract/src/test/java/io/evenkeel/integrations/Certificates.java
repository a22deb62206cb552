package io.evenkeel.integrations;

import io.evenkeel.contract.HttpTestServer;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** A certificate for one name, and the trust in it. */
final class Certificates {
  private final X509Bundle root =
      new CertificateBuilder().subject("CN=root").setIsCertificateAuthority(true).buildSelfSigned();

  Certificates() throws Exception {}

  HttpTestServer serverFor(String name) throws Exception {
    X509Bundle leaf =
        new CertificateBuilder().subject("CN=server").addSanDnsName(name).buildIssuedBy(root);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(leaf.toKeyManagerFactory().getKeyManagers(), null, null);
    HttpTestServer server = new HttpTestServer(tls);
    server.start();
    return server;
  }

  X509TrustManager trust() {
    return (X509TrustManager) root.toTrustManager();
  }

  SSLContext trusting() throws Exception {
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, new TrustManager[] {trust()}, null);
    return tls;
  }
}

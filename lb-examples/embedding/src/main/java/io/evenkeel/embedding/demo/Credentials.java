package io.evenkeel.embedding.demo;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.evenkeel.netty.http.filter.JwtKeys;
import io.evenkeel.netty.tls.ServerTls;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import javax.crypto.KeyGenerator;
import javax.crypto.SecretKey;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** What a shop gets from its certificate authority, its login service and its payment provider. */
public final class Credentials {
  public final ServerTls tls;
  public final JwtKeys loginKeys;
  public final SecretKey webhookSecret = KeyGenerator.getInstance("HmacSHA256").generateKey();

  private final ECKey signingKey = new ECKeyGenerator(Curve.P_256).generate();
  private final X509Bundle authority =
      new CertificateBuilder().subject("CN=demo").setIsCertificateAuthority(true).buildSelfSigned();

  /** Makes them all anew, with their files in this folder. */
  public Credentials(Path folder) throws Exception {
    X509Bundle server =
        new CertificateBuilder()
            .subject("CN=shop")
            .addSanIpAddress("127.0.0.1")
            .buildIssuedBy(authority);
    Path pem =
        Files.writeString(
            folder.resolve("shop.pem"), server.getCertificatePEM() + server.getPrivateKeyPEM());
    tls = ServerTls.builder().certificate(pem, pem).build();
    loginKeys =
        JwtKeys.file(
            Files.writeString(folder.resolve("keys.json"), new JWKSet(signingKey).toString()));
  }

  /** A client that trusts the gateway's certificate. */
  public HttpClient client(HttpClient.Version version) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, new TrustManager[] {authority.toTrustManager()}, null);
    return HttpClient.newBuilder().sslContext(context).version(version).build();
  }

  /** The value for a user's {@code Authorization} header. */
  public String bearer(String user) throws JOSEException {
    JWTClaimsSet claims =
        new JWTClaimsSet.Builder()
            .issuer("https://login.test")
            .audience("shop")
            .subject(user)
            .expirationTime(Date.from(Instant.now().plusSeconds(3600)))
            .build();
    SignedJWT token = new SignedJWT(new JWSHeader(JWSAlgorithm.ES256), claims);
    token.sign(new ECDSASigner(signingKey));
    return "Bearer " + token.serialize();
  }
}

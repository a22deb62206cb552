package io.evenkeel.benchmarks.tls;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed ECDSA P-256 certificate for the loopback address, in PEM files. */
public record Certificate(Path file, Path key) {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  public static Certificate create(Sandbox sandbox) throws IOException, InterruptedException {
    Path file = sandbox.write("cert.pem", "");
    // HAProxy looks for the key under this name.
    Path key = sandbox.write("cert.pem.key", "");
    List<String> command =
        List.of(
            Tls.OPENSSL.path(),
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-nodes",
            "-days",
            "2",
            "-subj",
            "/CN=localhost",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            key.toString(),
            "-out",
            file.toString());
    try (Child openssl = sandbox.start("openssl", command)) {
      String output = openssl.awaitOutput(LIMIT);
      if (Files.size(file) == 0) {
        throw new BenchmarkException("openssl made no certificate: " + output.strip());
      }
    }
    return new Certificate(file, key);
  }

  /** Sockets that trust this certificate alone. */
  public SSLSocketFactory trustingSockets() throws IOException {
    return trustingContext().getSocketFactory();
  }

  /** A context that trusts this certificate alone. */
  public SSLContext trustingContext() throws IOException {
    try (InputStream pem = Files.newInputStream(file)) {
      KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
      anchors.load(null, null);
      anchors.setCertificateEntry(
          "proxy", CertificateFactory.getInstance("X.509").generateCertificate(pem));
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(anchors);
      SSLContext context = SSLContext.getInstance(Tls.VERSION);
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new BenchmarkException("Cannot trust " + file + ": " + e, e);
    }
  }
}

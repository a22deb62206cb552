package io.evenkeel.netty.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** An authority, and PEM files of what it issues. */
public final class Pki {
  public record Issued(Path certificate, Path key, X509Bundle bundle) {}

  public final Path ca;
  private final Path folder;
  private final X509Bundle root;

  public Pki(Path folder) throws Exception {
    this.folder = Files.createDirectories(folder);
    root =
        new CertificateBuilder()
            .subject("CN=" + folder.getFileName())
            .setIsCertificateAuthority(true)
            .buildSelfSigned();
    ca = Files.writeString(folder.resolve("ca.pem"), root.getCertificatePEM());
  }

  /** A certificate for a DNS name or an IPv4 address, in NAME.pem and NAME.key. */
  public Issued issue(String name) throws Exception {
    CertificateBuilder builder = new CertificateBuilder().subject("CN=" + name);
    X509Bundle bundle =
        (name.matches("[0-9.]+")
                ? builder.addSanIpAddress(name)
                : builder.addExtensionOctetString("2.5.29.17", false, dnsName(name)))
            .buildIssuedBy(root);
    String file = name.replace("*", "any");
    return new Issued(
        Files.writeString(folder.resolve(file + ".pem"), bundle.getCertificatePathPEM()),
        Files.writeString(folder.resolve(file + ".key"), bundle.getPrivateKeyPEM()),
        bundle);
  }

  /** A subjectAltName by hand, since the builder's own refuses wildcards. */
  private static byte[] dnsName(String name) {
    return ("0" + (char) (name.length() + 2) + (char) 0x82 + (char) name.length() + name)
        .getBytes(ISO_8859_1);
  }

  /** The JDK's TLS, trusting this authority and showing the certificate, which may be null. */
  public SSLContext context(Issued shown) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        shown == null ? null : shown.bundle.toKeyManagerFactory().getKeyManagers(),
        new TrustManager[] {root.toTrustManager()},
        null);
    return context;
  }

  /** A client that asks for the name, which may be null. */
  public Wire connect(int port, String serverName, Issued shown) throws Exception {
    SSLSocket socket =
        (SSLSocket) context(shown).getSocketFactory().createSocket("127.0.0.1", port);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setServerNames(
        serverName == null ? List.of() : List.of(new SNIHostName(serverName)));
    socket.setSSLParameters(parameters);
    return new Wire(socket);
  }

  public Origin origin(Issued shown, boolean wantsClientCertificate) throws Exception {
    SSLServerSocket socket =
        (SSLServerSocket) context(shown).getServerSocketFactory().createServerSocket();
    socket.setNeedClientAuth(wantsClientCertificate);
    return new Origin(socket, "127.0.0.1", 0);
  }

  /** The subject of the certificate that the other end showed. */
  public static String peerOf(Wire wire) throws SSLPeerUnverifiedException {
    return ((SSLSocket) wire.socket()).getSession().getPeerPrincipal().getName();
  }
}

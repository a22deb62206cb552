package io.evenkeel.netty.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.StandardConstants;

/**
 * DNS names in certificates and hellos. Containers and services often have names with underscores,
 * which the JDK neither sends, accepts nor verifies by itself.
 */
final class ServerNames {
  /** The JDK's list of the extensions that its servers ignore. It is read once in a JVM. */
  static final String IGNORED_EXTENSIONS = "jdk.tls.server.disableExtensions";

  private static final int DNS_NAME = 2;

  private ServerNames() {}

  /** The DNS names that the certificate is for, in lower case. */
  static List<String> of(X509Certificate certificate) {
    return alternativeNames(certificate).stream()
        .filter(name -> name.get(0).equals(DNS_NAME))
        .map(name -> name.get(1).toString().toLowerCase(Locale.ROOT))
        .toList();
  }

  /** The certificate's names of every type, each as a type and a value. */
  static List<List<?>> alternativeNames(X509Certificate certificate) {
    try {
      return Stream.ofNullable(certificate.getSubjectAlternativeNames())
          .flatMap(Collection::stream)
          .toList();
    } catch (CertificateParsingException malformed) {
      throw new IllegalArgumentException("the certificate's names are damaged", malformed);
    }
  }

  /** What a certificate may list in order to serve a name in lower case, best first. */
  static List<String> serving(String name) {
    int dot = name.indexOf('.');
    return dot <= 0 ? List.of(name) : List.of(name, "*" + name.substring(dot));
  }

  static boolean isValidForJdk(String name) {
    return toSni(name) instanceof SNIHostName;
  }

  /** Whether a handshake on the JDK's server survives a hello that asks for this name. */
  static boolean passesJdkServer(String name) {
    return isValidForJdk(name)
        || System.getProperty(IGNORED_EXTENSIONS, "").contains("server_name");
  }

  static SNIServerName toSni(String name) {
    try {
      return new SNIHostName(name);
    } catch (IllegalArgumentException invalidForJdk) {
      return new SNIServerName(StandardConstants.SNI_HOST_NAME, name.getBytes(US_ASCII)) {};
    }
  }
}

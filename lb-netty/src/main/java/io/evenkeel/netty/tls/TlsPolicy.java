package io.evenkeel.netty.tls;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Text;
import io.netty.handler.codec.http2.Http2SecurityUtil;
import io.netty.handler.ssl.CipherSuiteConverter;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * The versions and cipher suites that one side may use.
 *
 * @param listed the suites that were asked for, by their IANA names. A version of which none is
 *     listed keeps its usual ones.
 */
record TlsPolicy(List<String> versions, List<String> listed) {
  private static final String TLS_1_3 = "TLSv1.3";

  static final TlsPolicy USUAL = new TlsPolicy(List.of(TLS_1_3, "TLSv1.2"), List.of());

  TlsPolicy withVersions(Collection<String> names) {
    if (names.isEmpty()) {
      throw new IllegalArgumentException("the list of TLS versions is empty");
    }
    return new TlsPolicy(names.stream().map(TlsPolicy::version).distinct().toList(), listed);
  }

  private static String version(String name) {
    if (!name.matches("(?i)(TLS ?v?)?1\\.[23]")) {
      throw new IllegalArgumentException(
          "the TLS versions are TLSv1.2 and TLSv1.3, and not " + Text.quoted(name));
    }
    return "TLSv" + name.substring(name.length() - 3);
  }

  TlsPolicy withCiphers(Collection<String> names) {
    Map<String, String> known = new HashMap<>();
    for (String suite : defaultParameters().getCipherSuites()) {
      known.put(suite, suite);
      known.put(requireNonNullElse(CipherSuiteConverter.toOpenSsl(suite, false), suite), suite);
    }
    List<String> suites = new ArrayList<>();
    for (String name :
        names.stream().flatMap(each -> Arrays.stream(each.split("[:,\\s]+"))).toList()) {
      String suite = known.get(name.toUpperCase(Locale.ROOT));
      if (suite == null) {
        throw new IllegalArgumentException(
            Text.quoted(name)
                + " is not a cipher suite that this Java allows; name each, as in"
                + " TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 or ECDHE-RSA-AES128-GCM-SHA256");
      }
      suites.add(suite);
    }
    if (suites.isEmpty()) {
      throw new IllegalArgumentException("the list of cipher suites is empty");
    }
    return new TlsPolicy(versions, suites.stream().distinct().toList());
  }

  private static SSLParameters defaultParameters() {
    try {
      return SSLContext.getDefault().getSupportedSSLParameters();
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException("this Java has no TLS", impossible);
    }
  }

  String[] versionArray() {
    return versions.toArray(String[]::new);
  }

  /** The listed suites, and those of the usual ones that belong to a version with none listed. */
  List<String> suitesOr(Collection<String> usual) {
    Stream<String> kept =
        usual.stream()
            .filter(suite -> listed.stream().noneMatch(it -> isForTls13(it) == isForTls13(suite)));
    return Stream.concat(listed.stream(), kept).toList();
  }

  /** Those that HTTP/2 permits (RFC 9113 9.2.2). */
  List<String> modernSuites() {
    return suitesOr(Http2SecurityUtil.CIPHERS).stream().filter(TlsPolicy::isModern).toList();
  }

  private static boolean isModern(String suite) {
    return isForTls13(suite) || Http2SecurityUtil.CIPHERS.contains(suite);
  }

  /** Whether TLS 1.2, if it is spoken, has a suite for a certificate with this kind of key. */
  boolean hasSuiteFor(boolean rsa) {
    List<String> older = listed.stream().filter(suite -> !isForTls13(suite)).toList();
    return older.isEmpty()
        || !versions.contains("TLSv1.2")
        || older.stream().anyMatch(suite -> suite.contains("_RSA_") == rsa);
  }

  /** Whether a client that has modern suites may still need an older one here. */
  boolean listsOlderSuites() {
    return !listed.stream().allMatch(TlsPolicy::isModern);
  }

  /** BoringSSL always offers all the suites of TLS 1.3. */
  boolean suitsBoringSsl() {
    return !listsOlderSuites() && listed.stream().noneMatch(TlsPolicy::isForTls13);
  }

  private static boolean isForTls13(String suite) {
    return !suite.contains("_WITH_") && !suite.endsWith("_SCSV");
  }
}

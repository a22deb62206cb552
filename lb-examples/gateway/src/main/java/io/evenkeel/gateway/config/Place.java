package io.evenkeel.gateway.config;

import java.security.cert.X509Certificate;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** A line of a file. */
public record Place(Source source, int line) {
  private static final int LONGEST_QUOTE = 80;

  ConfigException error(String cause) {
    return new ConfigException(printable(this + ": " + cause), line);
  }

  /** For what is allowed, but probably not meant. */
  void warn(String cause) {
    source.warn(line, printable(this + ": warning: " + cause));
  }

  /** Notes certificates that the file names here, so that their expiry is watched. */
  void watch(List<X509Certificate> sent) {
    sent.forEach(each -> source.certificates.add(Certificate.of(this, each)));
  }

  static String quoted(String text) {
    return "'" + StringUtils.abbreviate(text, LONGEST_QUOTE) + "'";
  }

  /** Keeps a file's text from breaking the line or steering the terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
  }

  @Override
  public String toString() {
    return source.name + ":" + line;
  }
}

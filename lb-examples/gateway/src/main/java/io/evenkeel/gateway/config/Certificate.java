package io.evenkeel.gateway.config;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A certificate that the gateway sends, and where the file names it. */
public record Certificate(Place place, String subject, Instant validFrom, Instant expires) {
  private static final Duration MOST_NOTICE = Duration.ofDays(30);

  static Certificate of(Place place, X509Certificate certificate) {
    return new Certificate(
        place,
        Place.printable(certificate.getSubjectX500Principal().getName()),
        certificate.getNotBefore().toInstant(),
        certificate.getNotAfter().toInstant());
  }

  /**
   * The notice is the last fifth of its life, by when a short-lived one should have been renewed.
   */
  public Optional<String> warningAt(Instant now) {
    Duration left = Duration.between(now, expires);
    if (now.isBefore(validFrom)) {
      return warning("is not valid until " + validFrom);
    }
    if (left.isNegative()) {
      return warning("expired at " + expires + "; renew it and reload");
    }
    boolean near =
        left.compareTo(MOST_NOTICE) < 0
            && left.multipliedBy(5).compareTo(Duration.between(validFrom, expires)) < 0;
    return near ? warning("expires at " + expires + "; renew it and reload") : Optional.empty();
  }

  private Optional<String> warning(String what) {
    return Optional.of(
        Place.printable(place + ": warning: the certificate of " + subject + " " + what));
  }
}

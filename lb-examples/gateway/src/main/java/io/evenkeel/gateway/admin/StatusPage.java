package io.evenkeel.gateway.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import org.apache.commons.io.IOUtils;

/** The one self-contained page. It holds no data: its script fetches {@code /status}. */
final class StatusPage {
  private static final String SCRIPT = resource("status.js");
  private static final String HTML =
      resource("status.html").replace("<script></script>", "<script>" + SCRIPT + "</script>");

  /** Only this script may run, and no other page may frame the buttons. */
  static final String POLICY =
      "default-src 'none'; connect-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none';"
          + " script-src 'sha256-"
          + digest(SCRIPT)
          + "'";

  private StatusPage() {}

  static byte[] html() {
    return HTML.getBytes(UTF_8);
  }

  private static String resource(String name) {
    try {
      // A browser hashes the script after normalising its line ends.
      return IOUtils.toString(StatusPage.class.getResource(name), UTF_8).replace("\r\n", "\n");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String digest(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException("this JDK lacks SHA-256", missing);
    }
  }
}

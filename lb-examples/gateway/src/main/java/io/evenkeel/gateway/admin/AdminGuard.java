package io.evenkeel.gateway.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.security.MessageDigest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other sites' pages out. An operator's browser can reach loopback, so a page from anywhere
 * could post to it, or read it through a name of its own that resolves there.
 */
final class AdminGuard {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.[0-9]{1,3}){3}|\\[::1])(:[0-9]+)?");

  private static final Pattern BEARER = Pattern.compile("(?i)bearer +(.*)");

  private final byte @Nullable [] token;

  AdminGuard(@Nullable String token) {
    this.token = token == null ? null : token.getBytes(ISO_8859_1);
  }

  /** With a token any name will do: a page under a foreign one does not have it. */
  boolean isForeign(HttpHeaders fields) {
    String host = fields.get(HttpHeaderNames.HOST, "localhost");
    String origin = fields.get(HttpHeaderNames.ORIGIN);
    boolean navigates = fields.contains("sec-fetch-mode", "navigate", false);
    return (token == null && !LOOPBACK.matcher(host).matches())
        || (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host))
        || (!navigates && fields.get("sec-fetch-site", "none").endsWith("-site"));
  }

  boolean isAuthorised(HttpHeaders fields) {
    Matcher shown = BEARER.matcher(fields.get(HttpHeaderNames.AUTHORIZATION, ""));
    return token == null
        || (shown.matches() && MessageDigest.isEqual(shown.group(1).getBytes(ISO_8859_1), token));
  }
}

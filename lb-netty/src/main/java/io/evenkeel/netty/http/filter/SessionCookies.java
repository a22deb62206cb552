package io.evenkeel.netty.http.filter;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the cookies of one sticky filter. A client has one for each scope, under the
 * filter's name or under that name with the scope as a suffix. Thread-safe.
 */
final class SessionCookies {
  /** Bounds the decryption that one request can ask for. */
  private static final int MOST_COOKIES = 64;

  private static final int SUFFIX_LENGTH = "-00000000".length();

  record Held(String name, Session session) {}

  private final SessionTokens tokens;
  private final String name;
  private final String attributes;

  SessionCookies(SessionTokens tokens, String name, String attributes) {
    this.tokens = tokens;
    this.name = name;
    this.attributes = attributes;
  }

  String plainName() {
    return name;
  }

  String nameFor(int scope) {
    return name + "-" + HexFormat.of().toHexDigits(scope);
  }

  /** The valid cookies in a request. */
  List<Held> read(HttpHeaders request) {
    return request.getAll(HttpHeaderNames.COOKIE).stream()
        .flatMap(line -> ServerCookieDecoder.LAX.decodeAll(line).stream())
        .filter(cookie -> isOwn(cookie.name()))
        .limit(MOST_COOKIES)
        .map(this::decode)
        .filter(Objects::nonNull)
        .toList();
  }

  private boolean isOwn(String other) {
    return other.equals(name)
        || (other.length() == name.length() + SUFFIX_LENGTH && other.startsWith(name + "-"));
  }

  private @Nullable Held decode(Cookie cookie) {
    Session session = tokens.sessionOf(cookie.value());
    return session == null ? null : new Held(cookie.name(), session);
  }

  /** The value of a Set-Cookie header. */
  String write(Held cookie, boolean secure) {
    return cookie.name
        + "="
        + tokens.tokenOf(cookie.session)
        + attributes
        + (secure ? "; Secure" : "");
  }
}

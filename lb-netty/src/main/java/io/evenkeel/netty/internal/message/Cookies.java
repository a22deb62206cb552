package io.evenkeel.netty.internal.message;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.util.stream.Stream;

/** Reads a request's cookies. */
public final class Cookies {
  private Cookies() {}

  /** The values of the cookies with this name, in order. */
  public static Stream<String> values(HttpHeaders request, String name) {
    return request.getAll(HttpHeaderNames.COOKIE).stream()
        .flatMap(line -> ServerCookieDecoder.LAX.decodeAll(line).stream())
        .filter(cookie -> cookie.name().equals(name))
        .map(Cookie::value);
  }
}

package io.evenkeel.netty.http.filter;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.internal.message.HopByHop;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Changes the paths in a response's headers: of URLs that lead back to the request's host, and of
 * cookies.
 */
final class Locations {
  /** The Host that a request had before a filter replaced it. */
  static final Key<String> REPLACED_HOST = Key.named("replaced host");

  static final AsciiString FORWARDED_HOST = AsciiString.cached("x-forwarded-host");
  private static final AsciiString REFRESH = AsciiString.cached("refresh");
  private static final Pattern ORIGIN = Pattern.compile("(?i)(?:https?:)?//([^/?#]*)");

  /** The delay, the URL and the closing quote of a value such as {@code 5; url='/next'}. */
  private static final Pattern REFRESH_PARTS =
      Pattern.compile("(?is)([0-9.]++[;,\\s]++(?:url\\s*+=\\s*+)?+(['\"]?+))(.*?)(\\2)");

  /** A cookie's Path attribute, and its value. */
  private static final Pattern COOKIE_PATH =
      Pattern.compile("(?i)(;\\s*+path\\s*+=\\s*+)(/[^;\\s]*+)");

  private final List<String> hosts;
  private final UnaryOperator<String> change;
  private final UnaryOperator<String> cookiePath;

  /** {@code change} takes and returns a path, with any query and fragment. */
  Locations(Exchange exchange, UnaryOperator<String> change, UnaryOperator<String> cookiePath) {
    this.cookiePath = cookiePath;
    HttpHeaders request = exchange.headers();
    this.hosts = new ArrayList<>(HopByHop.tokens(request, FORWARDED_HOST));
    hosts.add(exchange.attribute(REPLACED_HOST).orElse(request.get(HttpHeaderNames.HOST, "")));
    this.change = change;
  }

  void changeIn(HttpHeaders response) {
    replace(response, HttpHeaderNames.LOCATION, this::inUrl);
    replace(response, HttpHeaderNames.CONTENT_LOCATION, this::inUrl);
    replace(response, REFRESH, this::inRefresh);
    replace(response, HttpHeaderNames.SET_COOKIE, this::inCookie);
  }

  private String inCookie(String line) {
    return COOKIE_PATH
        .matcher(line)
        .replaceAll(
            found -> Matcher.quoteReplacement(found.group(1) + cookiePath.apply(found.group(2))));
  }

  private static void replace(HttpHeaders headers, AsciiString name, UnaryOperator<String> edit) {
    List<String> before = headers.getAll(name);
    List<String> after = before.stream().map(edit).toList();
    if (!after.equals(before)) {
      headers.set(name, after);
    }
  }

  private String inRefresh(String value) {
    Matcher parts = REFRESH_PARTS.matcher(value);
    return parts.matches() ? parts.group(1) + inUrl(parts.group(3)) + parts.group(4) : value;
  }

  private String inUrl(String url) {
    Matcher origin = ORIGIN.matcher(url);
    if (!origin.lookingAt()) {
      return url.startsWith("/") ? change.apply(url) : url;
    }
    String authority = withoutUsualPort(origin.group(1));
    if (hosts.stream().map(Locations::withoutUsualPort).noneMatch(authority::equalsIgnoreCase)) {
      return url;
    }
    String rest = url.substring(origin.end());
    return origin.group() + change.apply(rest.startsWith("/") ? rest : "/" + rest);
  }

  private static String withoutUsualPort(String authority) {
    return authority.endsWith(":80") || authority.endsWith(":443")
        ? authority.substring(0, authority.lastIndexOf(':'))
        : authority;
  }
}

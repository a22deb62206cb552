package io.evenkeel.netty.http.filter;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** See {@link Filters#redirect}. */
final class Redirect implements Filter {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^}]*}");

  private final HttpResponseStatus status;
  private final String template;

  Redirect(int status, String location) {
    if (!List.of(301, 302, 303, 307, 308).contains(status)) {
      throw new IllegalArgumentException(
          "a redirect's status is 301, 302, 303, 307 or 308, not " + status);
    }
    this.status = HttpResponseStatus.valueOf(status);
    this.template = HttpSyntax.headerValue(Checks.notBlank("the location", location));
    fill("", "");
  }

  @Override
  public void apply(Exchange exchange) {
    String host = HostPattern.nameOf(exchange.headers().get(HttpHeaderNames.HOST, ""));
    if (host.isEmpty() && template.contains("{host}")) {
      // In https:///a a client would take the path's first segment for the host.
      exchange.respond(ProxyError.BAD_REQUEST.response("the request names no host"));
      return;
    }
    // A browser reads a location that begins with two slashes as another site.
    String target = exchange.target().replaceFirst("^(\\*$|[/\\\\]+)", "/");
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.EMPTY_BUFFER);
    response.headers().set(HttpHeaderNames.LOCATION, fill(host, target));
    exchange.respond(response);
  }

  private String fill(String host, String target) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    switch (found.group()) {
                      case "{host}" -> host;
                      case "{target}" -> target;
                      default ->
                          throw new IllegalArgumentException(
                              "a location may hold {host} and {target}, but not " + found.group());
                    }));
  }
}

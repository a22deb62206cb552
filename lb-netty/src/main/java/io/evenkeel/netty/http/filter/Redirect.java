package io.evenkeel.netty.http.filter;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;

/** See {@link Filters#redirect}. */
final class Redirect implements Filter {
  private final HttpResponseStatus status;
  private final Template template;

  Redirect(int status, String location) {
    if (!List.of(301, 302, 303, 307, 308).contains(status)) {
      throw new IllegalArgumentException(
          "a redirect's status is 301, 302, 303, 307 or 308, not " + status);
    }
    this.status = HttpResponseStatus.valueOf(status);
    HttpSyntax.headerValue(Checks.notBlank("the location", location));
    this.template = Template.parse(location.strip());
  }

  @Override
  public void apply(Exchange exchange) {
    // In https:///a a client would take the path's first segment for the host.
    String location = UrlTemplate.fill(template, exchange, "host"::equals);
    if (location == null || location.matches("(?s)[^/]*///.*")) {
      exchange.refuse(HttpResponseStatus.BAD_REQUEST, "the request names no host");
      return;
    }
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.EMPTY_BUFFER);
    response.headers().set(HttpHeaderNames.LOCATION, location);
    exchange.respond(response);
  }
}

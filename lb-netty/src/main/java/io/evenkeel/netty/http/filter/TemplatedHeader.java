package io.evenkeel.netty.http.filter;

import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.util.AsciiString;

/** The filters that set or add a header whose value has placeholders. */
final class TemplatedHeader {
  private TemplatedHeader() {}

  static Filter onRequest(AsciiString name, Template template, boolean replaces) {
    Template value = checked(template);
    return exchange -> {
      String filled = value.headerValue(exchange);
      // Upstreams trust this header, so the client's own must not stand in for a missing value.
      if (replaces || filled == null) {
        exchange.headers().remove(name);
      }
      if (filled != null) {
        exchange.headers().add(name, filled);
      }
    };
  }

  static Filter onResponse(AsciiString name, Template template, boolean replaces) {
    Template value = checked(template);
    return exchange -> {
      String early = value.headerValue(exchange);
      exchange.onResponse(
          response -> {
            // A later filter may have supplied what was missing, such as a token's claims.
            String filled = early != null ? early : value.headerValue(exchange);
            if (replaces) {
              response.headers().remove(name);
            }
            if (filled != null) {
              response.headers().add(name, filled);
            }
          });
    };
  }

  private static Template checked(Template template) {
    HttpSyntax.headerValue(template.toString());
    return Template.parse(template.toString().strip());
  }
}

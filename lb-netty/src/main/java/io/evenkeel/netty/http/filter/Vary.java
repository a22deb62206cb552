package io.evenkeel.netty.http.filter;

import io.evenkeel.netty.internal.message.HopByHop;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;

/** Adds to a response's {@code Vary} header. */
final class Vary {
  private Vary() {}

  static void add(HttpHeaders response, String name) {
    List<String> listed = HopByHop.tokens(response, HttpHeaderNames.VARY);
    if (listed.stream().noneMatch(it -> it.equals("*") || it.equalsIgnoreCase(name))) {
      listed.add(name);
      response.set(HttpHeaderNames.VARY, String.join(", ", listed));
    }
  }
}

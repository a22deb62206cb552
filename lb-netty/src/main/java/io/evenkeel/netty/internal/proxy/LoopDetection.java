package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;

/**
 * Ends a request that keeps coming back. Each pass through a proxy adds to CDN-Loop (RFC 8586),
 * rather than to Via, on which some servers stop compressing. Passes are counted, so a loop through
 * several proxies is found too, while a route may still lead to its own listener on purpose.
 */
final class LoopDetection {
  private static final AsciiString CDN_LOOP = AsciiString.cached("cdn-loop");
  private static final AsciiString NAME = AsciiString.cached("evenkeel");
  private static final int MOST_PASSES = 10;

  private LoopDetection() {}

  static void countPass(HttpHeaders request) throws Refusal {
    if (request.contains(CDN_LOOP)
        && HopByHop.tokens(request, CDN_LOOP).stream().filter(NAME::contentEquals).count()
            >= MOST_PASSES) {
      throw new Refusal(ProxyError.LOOP, "the request keeps coming back to the proxy");
    }
    Headers.addUnchecked(request, CDN_LOOP, NAME);
  }
}

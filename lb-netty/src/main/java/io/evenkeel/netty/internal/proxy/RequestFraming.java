package io.evenkeel.netty.internal.proxy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.memory.ReplayBuffer;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.upstream.Target;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;

/**
 * Frames a request that came over HTTP/2 for an HTTP/1.1 upstream. There the head must say whether
 * a body follows, and only chunks can carry trailers. An HTTP/2 head says neither, so the request
 * waits briefly for what follows it.
 */
final class RequestFraming {
  private static final long PATIENCE = MILLISECONDS.toNanos(200);

  /** Such a request hardly ever has a body, and many servers refuse it if it is chunked. */
  private static final long PATIENCE_FOR_NO_BODY = SECONDS.toNanos(1);

  private RequestFraming() {}

  static boolean isNeeded(HttpRequest head, Target target) {
    return head.protocolVersion().majorVersion() == 2 && target.use() == Target.Use.HTTP_1;
  }

  /** Whether it is worth waiting for more of the request. */
  static boolean isUndecided(HttpRequest head, ReplayBuffer body) {
    if (body.hasEnded() || body.isFull()) {
      return false;
    }
    if (head.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)) {
      return body.size() == 0;
    }
    long length = HttpUtil.getContentLength(head, -1L);
    return length >= 0 && length <= HttpLimits.LONGEST_BODY_HELD_FOR_TRAILERS;
  }

  static long patienceNanos(HttpRequest head) {
    return expectsBody(head) ? PATIENCE : PATIENCE_FOR_NO_BODY;
  }

  /** Settles the framing by what has come so far. */
  static void decide(HttpRequest head, ReplayBuffer body) {
    HttpHeaders headers = head.headers();
    if (body.hasTrailers()) {
      HttpUtil.setTransferEncodingChunked(head, true);
    } else if (body.hasEnded() && body.size() == 0) {
      headers.remove(HttpHeaderNames.TRANSFER_ENCODING);
    }
    // Some servers answer 411 to a POST that states no length (RFC 9110 8.6).
    if (expectsBody(head)
        && !headers.contains(HttpHeaderNames.TRANSFER_ENCODING)
        && !headers.contains(HttpHeaderNames.CONTENT_LENGTH)) {
      headers.set(HttpHeaderNames.CONTENT_LENGTH, HttpHeaderValues.ZERO);
    }
  }

  static boolean expectsBody(HttpRequest head) {
    return switch (head.method().name()) {
      case "GET", "HEAD", "DELETE", "OPTIONS", "TRACE" -> false;
      default -> true;
    };
  }
}

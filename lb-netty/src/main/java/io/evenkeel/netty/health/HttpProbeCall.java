package io.evenkeel.netty.health;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;

/** Reads the response to one HTTP probe, until it can tell whether the probe passed. */
final class HttpProbeCall extends ProbeCall {
  private static final int BODY_LIMIT = 64 * 1024;

  private final IntPredicate statuses;
  private final String wanted;

  /**
   * The body so far, one char per byte, so that a character split between two reads is still found.
   */
  private final StringBuilder body = new StringBuilder();

  HttpProbeCall(IntPredicate statuses, String text, CompletableFuture<ProbeResult> result) {
    super(result);
    this.statuses = statuses;
    this.wanted = HttpSyntax.utf8Octets(text);
  }

  @Override
  public void onHead(HttpResponse head, boolean hasBody) {
    readLoad(head.headers());
    if (!statuses.test(head.status().code())) {
      fail("status " + head.status().code());
    } else if (wanted.isEmpty()) {
      pass();
    }
  }

  @Override
  void read(HttpContent piece) {
    ByteBuf data = piece.content();
    int from = Math.max(0, body.length() - wanted.length());
    int length = Math.min(data.readableBytes(), BODY_LIMIT - body.length());
    body.append(data.toString(data.readerIndex(), length, ISO_8859_1));
    if (body.indexOf(wanted, from) >= 0) {
      pass();
    } else if (piece instanceof LastHttpContent || body.length() == BODY_LIMIT) {
      fail("the body lacks the expected text");
    }
  }
}

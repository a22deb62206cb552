package io.evenkeel.netty.health;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.HttpSyntax;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;

/** Reads the answer to one HTTP probe, until it can judge it. */
final class HttpProbeAnswer extends SimpleChannelInboundHandler<HttpObject> {
  private static final int BODY_LIMIT = 64 * 1024;

  private final IntPredicate statuses;
  private final String wanted;
  private final CompletableFuture<ProbeResult> result;

  /** One char per byte, so that a character split between two reads is still found. */
  private final StringBuilder body = new StringBuilder();

  private boolean answered;

  HttpProbeAnswer(IntPredicate statuses, String text, CompletableFuture<ProbeResult> result) {
    this.statuses = statuses;
    this.wanted = HttpSyntax.utf8Octets(text);
    this.result = result;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext ctx, HttpObject message) {
    if (message.decoderResult().isFailure()) {
      fail("the answer is not well-formed HTTP");
      return;
    }
    if (message instanceof HttpResponse head && head.status().code() >= 200) {
      answered = true;
      if (!statuses.test(head.status().code())) {
        fail("status " + head.status().code());
      } else if (wanted.isEmpty()) {
        result.complete(ProbeResult.healthy());
      }
    }
    if (message instanceof HttpContent piece && answered && !result.isDone()) {
      search(piece);
    }
  }

  private void search(HttpContent piece) {
    ByteBuf data = piece.content();
    int from = Math.max(0, body.length() - wanted.length());
    int length = Math.min(data.readableBytes(), BODY_LIMIT - body.length());
    body.append(data.toString(data.readerIndex(), length, ISO_8859_1));
    if (body.indexOf(wanted, from) >= 0) {
      result.complete(ProbeResult.healthy());
    } else if (piece instanceof LastHttpContent || body.length() == BODY_LIMIT) {
      fail("the body lacks the expected text");
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    fail("the connection closed before the answer was complete");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    fail(Text.of(failure));
  }

  private void fail(String reason) {
    result.complete(ProbeResult.unhealthy(reason));
  }
}

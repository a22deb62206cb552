package io.evenkeel.netty.health;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.internal.Text;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a text, and reads until the expected one has come. Confined to its channel's event loop.
 */
final class TcpProbeCall extends SimpleChannelInboundHandler<ByteBuf> {
  static final int READ_LIMIT = 4096;

  private final StringBuilder received = new StringBuilder();
  private final String expected;
  private final CompletableFuture<ProbeResult> result;

  private TcpProbeCall(String expected, CompletableFuture<ProbeResult> result) {
    this.expected = expected;
    this.result = result;
  }

  /** Each character of the texts stands for one byte. */
  static void run(
      Channel channel, String sent, String expected, CompletableFuture<ProbeResult> result) {
    channel.pipeline().addLast(new TcpProbeCall(expected, result));
    channel.config().setAutoRead(true);
    channel
        .writeAndFlush(Unpooled.copiedBuffer(sent, ISO_8859_1))
        .addListener(
            written -> {
              if (expected.isEmpty()) {
                result.complete(
                    written.isSuccess()
                        ? ProbeResult.healthy()
                        : ProbeResult.unhealthy(Text.of(written.cause())));
              }
            });
  }

  @Override
  protected void channelRead0(ChannelHandlerContext ctx, ByteBuf data) {
    received.append(
        data.readCharSequence(
            Math.min(data.readableBytes(), READ_LIMIT - received.length()), ISO_8859_1));
    if (received.indexOf(expected) >= 0) {
      result.complete(ProbeResult.healthy());
    } else if (received.length() == READ_LIMIT) {
      failForItsAnswer();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      failForItsAnswer();
    }
    ctx.fireUserEventTriggered(event);
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    failForItsAnswer();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    result.complete(ProbeResult.unhealthy(Text.of(failure)));
  }

  private void failForItsAnswer() {
    result.complete(
        ProbeResult.unhealthy(
            received.isEmpty()
                ? "it closed without an answer"
                : "the answer lacks the expected text"));
  }
}

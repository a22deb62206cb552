package io.evenkeel.netty.internal.http2;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.DefaultHttp2FrameWriter;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2FrameWriter;
import io.netty.handler.codec.http2.Http2Headers;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchingFrameWriterTest {
  /** A connection's outbound side, with batching or with Netty's writer alone. */
  private static final class Sender {
    final FrameBatch batch = new FrameBatch();
    final EmbeddedChannel channel = new EmbeddedChannel(batch, new ChannelInboundHandlerAdapter());
    final ChannelHandlerContext ctx = channel.pipeline().lastContext();
    final Http2FrameWriter writer;

    Sender(boolean batching) {
      Http2FrameWriter netty = new DefaultHttp2FrameWriter();
      writer = batching ? new BatchingFrameWriter(netty, batch, new StreamHistory()) : netty;
    }

    ChannelFuture data(int id, int length, boolean last) {
      return writer.writeData(
          ctx, id, ctx.alloc().buffer().writeZero(length), 0, last, ctx.newPromise());
    }

    ChannelFuture head(int id, String value, boolean last) {
      Http2Headers headers = new DefaultHttp2Headers().status("200").add("x-value", value);
      return writer.writeHeaders(ctx, id, headers, 0, last, ctx.newPromise());
    }

    String sent() {
      channel.flush();
      StringBuilder hex = new StringBuilder();
      for (ByteBuf piece; (piece = channel.readOutbound()) != null; piece.release()) {
        hex.append(ByteBufUtil.hexDump(piece));
      }
      return hex.toString();
    }
  }

  private static String sendAtRandom(
      Sender sender,
      long seed) { // Paranoid leak detection would record each byte that HPACK writes.
    sender.channel.config().setAllocator(new UnpooledByteBufAllocator(false, true));
    Random random = new Random(seed);
    List<ChannelFuture> writes = new ArrayList<>();
    for (int frame = 0; frame < 60; frame++) {
      int id = 1 + 2 * random.nextInt(1 << 20);
      int length =
          List.of(0, 3, 900, 4000, 4096, 20_000).get(random.nextInt(6)) + random.nextInt(2);
      boolean last = random.nextBoolean();
      writes.add(
          switch (random.nextInt(5)) {
            case 0, 1 -> sender.head(id, "v".repeat(length), last);
            case 2, 3 -> sender.data(id, length, last);
            default -> sender.writer.writeRstStream(sender.ctx, id, 8, sender.ctx.newPromise());
          });
      if (random.nextInt(10) == 0) {
        sender.channel.flush();
      }
    }
    String sent = sender.sent();
    assertThat(writes).allMatch(ChannelFuture::isSuccess);
    return sent;
  }

  @Test
  void sendsTheSameBytesInTheSameOrderAsNettysWriter() {
    for (long seed = 0; seed < 30; seed++) {
      assertThat(sendAtRandom(new Sender(true), seed))
          .as("seed " + seed)
          .isEqualTo(sendAtRandom(new Sender(false), seed));
    }
  }

  @Test
  void smallFramesShareOneWriteAndCompleteOnlyWithIt() {
    Sender sender = new Sender(true);
    List<ChannelFuture> writes =
        List.of(sender.head(1, "a", false), sender.data(1, 1024, true), sender.head(3, "b", true));
    assertThat(writes).noneMatch(ChannelFuture::isDone);
    sender.channel.flush();
    assertThat(writes).allMatch(ChannelFuture::isSuccess);
    assertThat(sender.channel.outboundMessages()).hasSize(1);
    sender.channel.finishAndReleaseAll();
  }

  @Test
  void aBatchIsNoLargerThanATlsRecordAndTinyOnesStaySmall() {
    Sender sender = new Sender(true);
    for (int frame = 0; frame < 40; frame++) {
      sender.data(1, 1024, false);
    }
    for (int frame = 0; frame < 3; frame++) {
      sender.channel.flush();
      sender.data(1, 1, false);
    }
    sender.channel.flush();
    List<ByteBuf> sent =
        sender.channel.outboundMessages().stream().map(ByteBuf.class::cast).toList();
    assertThat(sent).hasSize(6).allMatch(batch -> batch.readableBytes() <= 16 * 1024);
    assertThat(sent.get(5).capacity()).isLessThan(100);
    sender.channel.finishAndReleaseAll();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void framesFailWhenTheConnectionEndsBeforeTheirFlush(boolean byThePeer) {
    Sender sender = new Sender(true);
    ChannelFuture before = sender.data(1, 10, false);
    if (byThePeer) {
      sender.channel.unsafe().close(sender.channel.voidPromise());
    } else {
      sender.ctx.close();
    }
    sender.channel.runPendingTasks();
    assertThat(before.cause()).isInstanceOf(ClosedChannelException.class);
    assertThat(sender.data(1, 10, true).cause()).isInstanceOf(ClosedChannelException.class);
  }
}

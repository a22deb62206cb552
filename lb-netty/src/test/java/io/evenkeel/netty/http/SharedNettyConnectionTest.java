package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.H2Wire;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2StreamFrame;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Netty's server, which ends a connection after 200 resets in 30 s. */
class SharedNettyConnectionTest extends SharedConnectionFixture {
  private final AtomicInteger connections = new AtomicInteger();
  private final AtomicInteger open = new AtomicInteger();

  @ChannelHandler.Sharable
  private final class Calls extends SimpleChannelInboundHandler<Http2StreamFrame> {
    @Override
    protected void channelRead0(ChannelHandlerContext ctx, Http2StreamFrame frame) {
      if (frame instanceof Http2HeadersFrame) {
        open.incrementAndGet();
        ctx.channel().closeFuture().addListener(closed -> open.decrementAndGet());
        var head = new DefaultHttp2HeadersFrame(new DefaultHttp2Headers().status("200"), true);
        released.thenRun(() -> ctx.writeAndFlush(head));
        arrived.incrementAndGet();
      }
    }
  }

  private void start() {
    startProxy(
        rig.host(
            pipeline -> {
              connections.incrementAndGet();
              pipeline.addLast(
                  Http2FrameCodecBuilder.forServer().initialSettings(new Http2Settings()).build(),
                  new Http2MultiplexHandler(new Calls()));
            }));
    startBystander();
  }

  private void cancelAtOnce(int clients) {
    List<H2Wire> all =
        Stream.generate(() -> openCalls(100, "/test/Hold", true)).limit(clients).toList();
    all.forEach(client -> cancelCalls(client, 100));
  }

  @Test
  void aFewCancellationsKeepTheConnection() {
    start();
    cancelCalls(openCalls(90, "/test/Hold", true), 90);
    cancelCalls(openCalls(1, "/test/Hold", true), 1);

    assertThat(connections).hasValue(1);
    expectBystanderUnharmed();
  }

  @Test
  void manyCancellationsMoveOnToNewConnectionsAndAllArrive() {
    start();
    for (int round = 0; round < 10; round++) {
      cancelCalls(openCalls(49, "/test/Hold", true), 49);
    }

    eventually(() -> assertThat(open).hasValue(1));
    assertThat(connections).hasValue(4);
    expectBystanderUnharmed();
  }

  @Test
  void allOpenCallsCanBeCancelledAtOnce() {
    start();
    cancelCalls(openCalls(99, "/test/Hold", true), 99);
    cancelAtOnce(3);

    eventually(() -> assertThat(open).hasValue(1));
    expectBystanderUnharmed();
  }
}

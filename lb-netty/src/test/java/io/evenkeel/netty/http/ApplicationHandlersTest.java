package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.http.exchange.RequestAttribute;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpContentCompressor;
import io.netty.handler.codec.http.HttpContentDecompressor;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class ApplicationHandlersTest extends FeatureTest {
  private Wire through(Supplier<ChannelHandler> handler) {
    assumeFalse(way == Way.THROUGH_HANDLERS, "that way has handlers of its own");
    settings.requestHandlers(pipeline -> pipeline.addLast(handler.get()));
    return start();
  }

  private static ChannelHandler onHead(BiConsumer<ChannelHandlerContext, HttpRequest> action) {
    return new ChannelInboundHandlerAdapter() {
      @Override
      public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof HttpRequest head) {
          action.accept(ctx, head);
        } else {
          ctx.fireChannelRead(message);
        }
      }
    };
  }

  @Test
  void aHandlerChangesTheRequestAndAttachesAValue() {
    Key<String> user = Key.named("user");
    origin.answering("a");
    settings.filter(
        exchange -> exchange.headers().set("x-user", exchange.attribute(user).orElseThrow()));
    Wire client =
        through(
            () ->
                onHead(
                    (ctx, head) ->
                        ctx.fireUserEventTriggered(RequestAttribute.of(user, head.uri()))
                            .fireChannelRead(head.setUri("/new"))));
    for (String path : List.of("/1", "/2")) {
      assertThat(client.send(post(path, "body")).message().body).isEqualTo("a");
      assertThat(forwarded().target() + forwarded().get("x-user") + forwarded().body)
          .isEqualTo("/new" + path + "body");
    }
  }

  @Test
  void aHandlerMayRespondItselfAndTheConnectionGoesOn() {
    origin.answering("a");
    Wire client =
        through(
            () ->
                onHead(
                    (ctx, head) -> {
                      if (head.uri().equals("/own")) {
                        ctx.writeAndFlush(
                                new DefaultFullHttpResponse(
                                    HttpVersion.HTTP_1_1,
                                    HttpResponseStatus.OK,
                                    Unpooled.copiedBuffer("own", UTF_8)))
                            .addListener(ChannelFutureListener.CLOSE);
                      } else {
                        ctx.fireChannelRead(head);
                      }
                    }));
    client.send(post("/own", "unread") + request("GET /"));
    assertThat(client.message().body).isEqualTo("own");
    assertThat(client.message().body).isEqualTo("a");
  }

  @Test
  void trailersPassBehindAnEmptyBody() {
    origin.answering(any -> head("HTTP/1.1 200 OK", CHUNKED) + "0\r\nx-sum: 0\r\n\r\n");
    assertThat(through(ChannelInboundHandlerAdapter::new).ask("GET /").trailers)
        .containsExactly("x-sum: 0");
  }

  @Test
  void nettysAggregatorWorks() {
    origin.answering("a");
    Wire client = through(() -> new HttpObjectAggregator(9));
    client.send(request("POST /", CHUNKED) + chunk("ab") + chunk("c") + "0\r\n\r\n").message();
    assertThat(forwarded().get("content-length") + forwarded().body).isEqualTo("3abc");
    assertThat(client.send(post("/", "far too long")).message().status()).isEqualTo(413);
  }

  @Test
  void nettysCompressorWorks() throws IOException {
    String text = "text ".repeat(9999);
    origin.answering(text);
    Message response = through(HttpContentCompressor::new).ask("GET /", "Accept-Encoding: gzip");
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(response.body.getBytes(ISO_8859_1)))) {
      assertThat(in).hasContent(text);
    }
  }

  @Test
  void aBodyThatAHandlerCannotDecodeGives400() {
    Wire client = through(() -> new HttpContentDecompressor(1 << 20));
    assertThat(
            client.send(post("/", "this is not gzip", "Content-Encoding: gzip")).message().status())
        .isEqualTo(400);
  }

  @Test
  void aHandlerThatThrowsOrClosesGives502() {
    Wire client =
        through(
            () ->
                onHead(
                    (ctx, head) -> {
                      if (head.uri().equals("/throw")) {
                        throw new IllegalStateException("expected by the test");
                      }
                      ctx.close();
                    }));
    assertThat(client.ask("GET /throw").status()).isEqualTo(502);
    assertThat(client.ask("GET /close").status()).isEqualTo(502);
  }

  @Test
  void aRequestsChannelClosesWhenItsClientLeaves() {
    CompletableFuture<Channel> channel = new CompletableFuture<>();
    Wire client =
        through(() -> onHead((ctx, head) -> channel.complete(ctx.channel())))
            .send(request("GET /"));
    assertThat(Waits.get(channel).isActive()).isTrue();
    client.reset();
    eventually(() -> assertThat(channel.join().isActive()).isFalse());
  }

  @Test
  void aConnectionsHandlersSeeItsBytes() {
    assumeFalse(way == Way.BEHIND_CODEC, "the application sets that pipeline up itself");
    AtomicLong bytes = new AtomicLong();
    origin.answering("a");
    settings.connectionHandlers(
        pipeline ->
            pipeline.addLast(
                new ChannelInboundHandlerAdapter() {
                  @Override
                  public void channelRead(ChannelHandlerContext ctx, Object message) {
                    bytes.addAndGet(((ByteBuf) message).readableBytes());
                    ctx.fireChannelRead(message);
                  }
                }));
    assertThat(start().send(post("/", "x".repeat(5000))).message().body).isEqualTo("a");
    assertThat(bytes).hasValueGreaterThan(5000);
  }
}

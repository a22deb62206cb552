package io.evenkeel.netty.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.http1.Http1ClientConnection;
import io.evenkeel.netty.internal.http1.Http1ServerConnection;
import io.evenkeel.netty.internal.http2.Http2ServerConnection;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpServerCodec;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** HTTP/1.1, with every body in chunks. */
enum Http1Protocol implements Protocol {
  HTTP_1,
  HTTP_1_BEHIND_AN_APPLICATIONS_CODEC {
    @Override
    public void serve(ChannelPipeline pipeline, Acceptor acceptor) {
      pipeline.addLast(
          new HttpServerCodec(), Http1ServerConnection.behindCodec(acceptor, anyone -> true));
    }
  };

  @Override
  public void serve(ChannelPipeline pipeline, Acceptor acceptor) {
    Http1ServerConnection.install(pipeline, acceptor, () -> Http2ServerConnection.create(acceptor));
  }

  @Override
  public CompletionStage<Supplier<ClientStream>> connect(
      Channel channel, Upstream upstream, Budget budget) {
    Http1ClientConnection connection =
        Http1ClientConnection.install(channel, upstream, budget, () -> {});
    return CompletableFuture.completedStage(() -> connection.newStream(budget));
  }

  @Override
  public Peer client(Wire wire) {
    return new Http1Peer(wire);
  }

  @Override
  public Peer upstream(Wire wire) {
    return new Http1Peer(wire);
  }

  @Override
  public boolean multiplexes() {
    return false;
  }

  @Override
  public boolean offersUpgrades() {
    return true;
  }

  private static final class Http1Peer implements Peer {
    private static final String CHUNKED = "\r\nTransfer-Encoding: chunked";

    private final Wire wire;
    private final StringBuilder unread = new StringBuilder();

    Http1Peer(Wire wire) {
      this.wire = wire;
    }

    @Override
    public void sendRequest(String methodAndTarget, boolean hasBody, String... headers) {
      wire.send(
          Wire.head(
              methodAndTarget + " HTTP/1.1\r\nHost: app.test" + (hasBody ? CHUNKED : ""), headers));
    }

    @Override
    public void sendInterim(int status) {
      wire.send(Wire.head("HTTP/1.1 " + status + " Interim"));
    }

    @Override
    public void sendResponse(int status, boolean hasBody, String... headers) {
      wire.send(
          Wire.head(
              "HTTP/1.1 " + status + " Final" + (hasBody ? CHUNKED : "\r\nContent-Length: 0"),
              headers));
    }

    @Override
    public void sendContent(String bytes) {
      wire.send(Wire.chunk(bytes));
    }

    @Override
    public void sendEnd(String... trailers) {
      wire.send(Wire.head("0", trailers));
    }

    @Override
    public void sendMalformedContent() {
      wire.send("not a chunk size\r\n");
    }

    @Override
    public void reset() {
      wire.reset();
    }

    @Override
    public Head readHead() {
      Message head = wire.readHead();
      String start =
          head.start.startsWith("HTTP/")
              ? String.valueOf(head.status())
              : head.start.replace(" HTTP/1.1", "");
      return new Head(start, head.fields);
    }

    @Override
    public String readContent(int length) {
      while (unread.length() < length) {
        int size = Integer.parseInt(wire.line(), 16);
        assertThat(size).as("the size of a chunk before the end").isPositive();
        unread.append(wire.read(size));
        assertThat(wire.line()).isEmpty();
      }
      String content = unread.substring(0, length);
      unread.delete(0, length);
      return content;
    }

    @Override
    public List<String> readEnd() {
      assertThat(unread).isEmpty();
      assertThat(wire.line()).as("the size of the last chunk").isEqualTo("0");
      return Stream.generate(wire::line).takeWhile(line -> !line.isEmpty()).toList();
    }

    @Override
    public void awaitClose() {
      assertThat(wire.rest()).isEmpty();
    }
  }
}

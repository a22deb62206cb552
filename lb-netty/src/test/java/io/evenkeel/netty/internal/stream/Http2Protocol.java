package io.evenkeel.netty.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.H2Wire.Frame;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.util.concurrent.Promise;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** HTTP/2 without TLS, and with the default windows. */
enum Http2Protocol implements Protocol {
  HTTP_2;

  @Override
  public void serve(ChannelPipeline pipeline, Acceptor acceptor) {
    // As in a proxy, the connection begins as HTTP/1 and changes over when the preface comes.
    Http1Protocol.HTTP_1.serve(pipeline, acceptor);
  }

  @Override
  public CompletionStage<Supplier<ClientStream>> connect(
      Channel channel, Upstream upstream, Budget budget) {
    Promise<Channel> ready = channel.eventLoop().newPromise();
    Http2ClientConnection.install(channel, budget, Http2ClientConnection.DEFAULT_STREAMS, ready);
    Http2ClientConnection connection = Http2ClientConnection.find(channel);
    CompletableFuture<Supplier<ClientStream>> streams = new CompletableFuture<>();
    ready.addListener(done -> streams.complete(() -> connection.newStream(upstream, budget)));
    return streams;
  }

  @Override
  public Peer client(Wire wire) {
    return new Http2Peer(H2Wire.client(wire));
  }

  @Override
  public Peer upstream(Wire wire) {
    return new Http2Peer(H2Wire.server(wire));
  }

  @Override
  public boolean multiplexes() {
    return true;
  }

  @Override
  public boolean offersUpgrades() {
    return false;
  }

  private static final class Http2Peer implements Peer {
    private final H2Wire frames;
    private final StringBuilder unread = new StringBuilder();
    private int stream = -1;

    /** Null until the other side has ended its message. */
    private List<String> trailers;

    private boolean heardGoAway;

    Http2Peer(H2Wire frames) {
      this.frames = frames;
    }

    @Override
    public void sendRequest(String methodAndTarget, boolean hasBody, String... headers) {
      stream += 2;
      frames.request(stream, !hasBody, methodAndTarget, headers);
    }

    @Override
    public void sendInterim(int status) {
      sendResponse(status, true);
    }

    @Override
    public void sendResponse(int status, boolean hasBody, String... headers) {
      frames.headers(
          stream,
          !hasBody,
          Stream.concat(Stream.of(":status: " + status), Stream.of(headers))
              .toArray(String[]::new));
    }

    @Override
    public void sendContent(String bytes) {
      frames.dataWhenAllowed(stream, bytes);
    }

    @Override
    public void sendEnd(String... trailers) {
      if (trailers.length == 0) {
        frames.data(stream, true, "");
      } else {
        frames.headers(stream, true, trailers);
      }
    }

    @Override
    public void sendMalformedContent() {
      sendEnd(":path: /among-the-trailers");
    }

    @Override
    public void reset() {
      frames.reset(stream, Http2Error.INTERNAL_ERROR);
    }

    @Override
    public Head readHead() {
      Frame head = nextOfStream();
      assertThat(head.type()).isEqualTo(H2Wire.HEADERS);
      stream = head.stream();
      trailers = head.isLast() ? List.of() : null;
      String status = head.get(":status");
      return new Head(
          status != null ? status : head.get(":method") + " " + head.get(":path"), head.fields());
    }

    @Override
    public String readContent(int length) {
      while (unread.length() < length) {
        assertThat(trailers).as("the end of the body").isNull();
        readBodyFrame();
      }
      String content = unread.substring(0, length);
      unread.delete(0, length);
      return content;
    }

    @Override
    public List<String> readEnd() {
      while (trailers == null) {
        readBodyFrame();
      }
      assertThat(unread).isEmpty();
      return trailers;
    }

    private void readBodyFrame() {
      Frame frame = nextOfStream();
      trailers = frame.isLast() ? frame.fields() : null;
      int size = frame.payload().length();
      if (frame.type() == H2Wire.DATA && size > 0) {
        unread.append(frame.payload());
        if (!frame.isLast()) {
          frames.grant(0, size).grant(stream, size);
        }
      }
    }

    private Frame nextOfStream() {
      while (true) {
        Frame frame = next();
        if (frame.type() == H2Wire.RESET && frame.stream() == stream) {
          // NO_ERROR would tell a client that the response is whole (RFC 9113 8.1).
          assertThat(frame.number(0)).as("the code of the reset").isNotZero();
          throw Wire.cut("reset");
        }
        if (frame.type() == H2Wire.HEADERS || frame.type() == H2Wire.DATA) {
          return frame;
        }
      }
    }

    private Frame next() {
      Frame frame = frames.next();
      heardGoAway |= frame.type() == H2Wire.GOAWAY;
      if (frame.type() == H2Wire.PING && frame.flags() == 0) {
        frames.send(H2Wire.PING, 1, 0, frame.payload());
      }
      return frame;
    }

    @Override
    public void awaitClose() {
      assertThatThrownBy(() -> Stream.generate(this::next).forEach(frame -> {}))
          .isInstanceOf(Wire.Cut.class);
      assertThat(heardGoAway).as("a GOAWAY before the close").isTrue();
    }
  }
}

package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Http1WriterTest {
  private final Http1Writer writer = new Http1Writer();
  private final EmbeddedChannel ours = new EmbeddedChannel(writer);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void writesWhatNettysEncodersDo(boolean requests) {
    EmbeddedChannel netty =
        new EmbeddedChannel(requests ? new HttpRequestEncoder() : new HttpResponseEncoder());
    for (int seed = 0; seed < 500; seed++) {
      message(new Random(seed), requests).forEach(netty::writeOutbound);
      Random flushes = new Random(seed);
      for (HttpObject part : message(new Random(seed), requests)) {
        send(part);
        if (flushes.nextInt(4) == 0) {
          ours.flush();
        }
      }
      assertThat(String.join("", written(ours)))
          .as("seed %d", seed)
          .isEqualTo(String.join("", written(netty)));
    }
  }

  @Test
  void aSmallMessageIsOneBuffer() {
    HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    head.headers().set("content-length", 2);
    send(head);
    send(new DefaultLastHttpContent(bytes("hi")));

    assertThat(written(ours)).containsExactly("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nhi");
  }

  @Test
  void aWaitingHeadGoesBeforeAnotherHandlersWrite() {
    send(new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/"));
    ours.write(bytes("after"));

    assertThat(written(ours)).containsExactly("GET / HTTP/1.1\r\n\r\n", "after");
  }

  private void send(HttpObject part) {
    if (part instanceof HttpRequest head) {
      writer.sendRequest(head);
    } else if (part instanceof HttpResponse head) {
      writer.sendResponse(head);
    } else {
      writer.sendContent((HttpContent) part);
    }
  }

  private static List<HttpObject> message(Random random, boolean request) {
    HttpResponseStatus status =
        HttpResponseStatus.valueOf(List.of(200, 404, 799).get(random.nextInt(3)));
    HttpMessage head =
        request
            ? new DefaultHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.PUT, "/" + "x".repeat(random.nextInt(300)))
            : new DefaultHttpResponse(HttpVersion.HTTP_1_1, status);
    List<HttpObject> parts = new ArrayList<>(List.of(head));
    int length = 0;
    for (int pieces = random.nextInt(4); pieces >= 0; pieces--) {
      String text = "b".repeat(List.of(0, 1, 17, 4096, 4097, 20_000).get(random.nextInt(6)));
      length += text.length();
      parts.add(
          pieces > 0
              ? new DefaultHttpContent(bytes(text))
              : new DefaultLastHttpContent(bytes(text)));
    }
    for (int headers = random.nextInt(4); headers > 0; headers--) {
      head.headers().add("X-" + headers, "é".repeat(random.nextInt(200)));
    }
    if (random.nextBoolean()) {
      head.headers().set("Content-Length", length);
    } else {
      head.headers().set("Transfer-Encoding", "chunked");
      if (random.nextBoolean()) {
        ((LastHttpContent) parts.get(parts.size() - 1)).trailingHeaders().add("Sum", length);
      }
    }
    return parts;
  }

  private static ByteBuf bytes(String text) {
    return ByteBufUtil.writeAscii(ByteBufAllocator.DEFAULT, text);
  }

  private static List<String> written(EmbeddedChannel channel) {
    channel.flush();
    List<String> buffers = new ArrayList<>();
    for (ByteBuf next; (next = channel.readOutbound()) != null; next.release()) {
      buffers.add(next.toString(ISO_8859_1));
    }
    return buffers;
  }
}

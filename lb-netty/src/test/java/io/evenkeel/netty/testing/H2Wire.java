package io.evenkeel.netty.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.DefaultHttp2HeadersEncoder;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersDecoder;
import io.netty.handler.codec.http2.Http2HeadersEncoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** HTTP/2 frames over a {@link Wire}, scripted by hand in either role. One thread reads. */
public final class H2Wire {
  public static final int DATA = 0;
  public static final int HEADERS = 1;
  public static final int RESET = 3;
  public static final int SETTINGS = 4;
  public static final int PING = 6;
  public static final int GOAWAY = 7;
  public static final int WINDOW_UPDATE = 8;
  public static final int CONTINUATION = 9;

  public static final int MAX_STREAMS = 3;
  public static final int INITIAL_WINDOW = 4;

  /** For HEADERS the fields are decoded, as "name: value". */
  public record Frame(int type, int flags, int stream, String payload, List<String> fields) {
    public boolean isLast() {
      return (flags & 1) != 0;
    }

    /** The error code of a reset or GOAWAY is number 0 and 1; GOAWAY's last stream is number 0. */
    public int number(int index) {
      return ByteBuffer.wrap(payload.getBytes(ISO_8859_1)).getInt(4 * index);
    }

    public String get(String name) {
      return new Message("", fields).get(name);
    }
  }

  public final Wire wire;
  private final Http2HeadersEncoder encoder =
      new DefaultHttp2HeadersEncoder(Http2HeadersEncoder.NEVER_SENSITIVE, true);
  private final Http2HeadersDecoder decoder = new DefaultHttp2HeadersDecoder(false, 1 << 20);
  private final Map<Integer, Long> granted = new HashMap<>();
  private long initialWindow = 65_535;

  private H2Wire(Wire wire, int... settings) {
    this.wire = wire;
    StringBuilder payload = new StringBuilder();
    for (int at = 0; at < settings.length; at += 2) {
      payload.append(numbers(settings[at]).substring(2)).append(numbers(settings[at + 1]));
    }
    send(SETTINGS, 0, 0, payload.toString());
  }

  /** The settings are pairs of an identifier and a value. */
  public static H2Wire client(Wire wire, int... settings) {
    return new H2Wire(wire.send("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"), settings);
  }

  public static H2Wire server(Wire wire, int... settings) {
    assertThat(wire.read(24)).startsWith("PRI * HTTP/2.0");
    return new H2Wire(wire, settings);
  }

  public static String numbers(int... values) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * values.length);
    Arrays.stream(values).forEach(bytes::putInt);
    return new String(bytes.array(), ISO_8859_1);
  }

  public static String frame(int type, int flags, int stream, String payload) {
    return numbers(payload.length() << 8 | type) + (char) flags + numbers(stream) + payload;
  }

  public H2Wire send(int type, int flags, int stream, String payload) {
    wire.send(frame(type, flags, stream, payload));
    return this;
  }

  /** From "GET /path" and further fields. */
  public String requestFrame(int stream, boolean last, String methodAndPath, String... fields) {
    String[] line = methodAndPath.split(" ", 2);
    Stream<String> pseudo =
        Stream.of(
            ":method: " + line[0], ":scheme: http", ":authority: app.test", ":path: " + line[1]);
    return headersFrame(
        stream, last, Stream.concat(pseudo, Stream.of(fields)).toArray(String[]::new));
  }

  public H2Wire request(int stream, boolean last, String methodAndPath, String... fields) {
    wire.send(requestFrame(stream, last, methodAndPath, fields));
    return this;
  }

  public H2Wire headers(int stream, boolean last, String... fields) {
    wire.send(headersFrame(stream, last, fields));
    return this;
  }

  private String headersFrame(int stream, boolean last, String... fields) {
    Http2Headers headers = new DefaultHttp2Headers(false);
    Stream.of(fields)
        .map(field -> field.split(": ", 2))
        .forEach(pair -> headers.add(pair[0], pair[1]));
    ByteBuf block = Unpooled.wrappedBuffer(new byte[16_384]).clear();
    try {
      encoder.encodeHeaders(stream, headers, block);
    } catch (Http2Exception failure) {
      throw new AssertionError(failure);
    }
    return frame(HEADERS, last ? 5 : 4, stream, block.toString(ISO_8859_1));
  }

  public H2Wire data(int stream, boolean last, String bytes) {
    return send(DATA, last ? 1 : 0, stream, bytes);
  }

  /** Sends at most 16 KiB once the peer's windows allow it, reading nothing else meanwhile. */
  public void dataWhenAllowed(int stream, String bytes) {
    while (window(stream) < bytes.length() || window(0) < bytes.length()) {
      assertThat(absorb(read())).as("only housekeeping comes while waiting for a window").isTrue();
    }
    granted.merge(0, (long) -bytes.length(), Long::sum);
    granted.merge(stream, (long) -bytes.length(), Long::sum);
    data(stream, false, bytes);
  }

  /** What {@link #dataWhenAllowed} may still send. */
  public long window(int stream) {
    return (stream == 0 ? 65_535 : initialWindow) + granted.getOrDefault(stream, 0L);
  }

  public H2Wire grant(int stream, int bytes) {
    return send(WINDOW_UPDATE, 0, stream, numbers(bytes));
  }

  public H2Wire reset(int stream, Http2Error error) {
    return send(RESET, 0, stream, numbers((int) error.code()));
  }

  /** The next frame that is not housekeeping. */
  public Frame next() {
    Frame frame = read();
    return absorb(frame) ? next() : frame;
  }

  /** Reads the next frame, which must be new settings, and acknowledges it. */
  public void nextSettings() {
    Frame frame = read();
    assertThat(frame.type == SETTINGS && frame.flags == 0).as("%s is new settings", frame).isTrue();
    absorb(frame);
  }

  public Frame next(int type) {
    Frame frame = next();
    assertThat(frame.type).as("the type of %s", frame).isEqualTo(type);
    return frame;
  }

  public Frame skipTo(int type) {
    return Stream.generate(this::next)
        .filter(frame -> frame.type == type)
        .findFirst()
        .orElseThrow();
  }

  /** Shows that the peer has read all that was sent, and has said nothing new. */
  public H2Wire roundTrip() {
    assertThat(send(PING, 0, 0, numbers(0, 0)).next(PING).flags).isOne();
    return this;
  }

  /** The DATA frames up to the end of a stream. */
  public String body() {
    Frame frame = next(DATA);
    return frame.isLast() ? frame.payload : frame.payload + body();
  }

  private boolean absorb(Frame frame) {
    if (frame.type == WINDOW_UPDATE) {
      granted.merge(frame.stream, (long) frame.number(0), Long::sum);
    } else if (frame.type == SETTINGS && frame.flags == 0) {
      for (ByteBuffer in = ByteBuffer.wrap(frame.payload.getBytes(ISO_8859_1));
          in.hasRemaining(); ) {
        boolean isWindow = in.getShort() == INITIAL_WINDOW;
        int value = in.getInt();
        initialWindow = isWindow ? value : initialWindow;
      }
      send(SETTINGS, 1, 0, "");
    }
    return frame.type == WINDOW_UPDATE || frame.type == SETTINGS;
  }

  private Frame read() {
    ByteBuffer head = ByteBuffer.wrap(wire.read(9).getBytes(ISO_8859_1));
    int type = head.get(3);
    String payload = wire.read(head.getInt(0) >>> 8);
    List<String> fields = new ArrayList<>();
    if (type == HEADERS) {
      try {
        decoder
            .decodeHeaders(head.getInt(5), Unpooled.wrappedBuffer(payload.getBytes(ISO_8859_1)))
            .forEach(field -> fields.add(field.getKey() + ": " + field.getValue()));
      } catch (Http2Exception failure) {
        throw new AssertionError(failure);
      }
    }
    return new Frame(type, head.get(4), head.getInt(5), payload, fields);
  }
}

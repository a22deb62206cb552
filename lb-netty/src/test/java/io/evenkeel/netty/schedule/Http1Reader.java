package io.evenkeel.netty.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Reads HTTP/1 strictly, and shares no code with the proxy. */
final class Http1Reader {
  interface Listener {
    /** Returns whether a body follows. */
    boolean onHead(Map<String, String> head);

    void onData(String text);

    void onEnd(Map<String, String> trailers);
  }

  private enum State {
    HEAD,
    COUNTED,
    CHUNK_SIZE,
    CHUNK,
    CHUNK_END,
    TRAILERS,
    UNTIL_CLOSED
  }

  private final Listener listener;
  private final StringBuilder input = new StringBuilder();
  private State state = State.HEAD;
  private Map<String, String> headers = new LinkedHashMap<>();
  private int left;

  Http1Reader(Listener listener) {
    this.listener = listener;
  }

  void read(String text) {
    input.append(text);
    while (!input.isEmpty() && advance()) {}
  }

  boolean readsUntilClosed() {
    return state == State.UNTIL_CLOSED;
  }

  private boolean advance() {
    if (state == State.UNTIL_CLOSED) {
      listener.onData(take(input.length()));
    } else if (state == State.COUNTED || state == State.CHUNK) {
      String data = take(Math.min(left, input.length()));
      left -= data.length();
      listener.onData(data);
      if (left == 0 && state == State.CHUNK) {
        state = State.CHUNK_END;
      } else if (left == 0) {
        end();
      }
    } else {
      int length = input.indexOf("\r\n");
      if (length < 0) {
        return false;
      }
      onLine(take(length + 2).substring(0, length));
    }
    return true;
  }

  private void onLine(String line) {
    if (state == State.CHUNK_SIZE) {
      left = Integer.parseInt(line, 16);
      state = left == 0 ? State.TRAILERS : State.CHUNK;
    } else if (state == State.CHUNK_END) {
      assertThat(line).isEmpty();
      state = State.CHUNK_SIZE;
    } else if (state == State.HEAD && headers.isEmpty()) {
      String[] words = line.split(" ", 3);
      boolean response = words[0].equals("HTTP/1.1");
      assertThat(response || line.endsWith(" HTTP/1.1")).as("a first line: %s", line).isTrue();
      headers.putAll(
          response ? Map.of(":status", words[1]) : Map.of(":method", words[0], ":path", words[1]));
    } else if (!line.isEmpty()) {
      String[] header = line.split(": ", 2);
      assertThat(headers.put(header[0].toLowerCase(Locale.ROOT), header[1]))
          .as("twice: %s", line)
          .isNull();
    } else if (state == State.TRAILERS) {
      end();
    } else {
      onHead(takeHeaders());
    }
  }

  private void onHead(Map<String, String> head) {
    String length = head.get("content-length");
    boolean chunked = head.containsKey("transfer-encoding");
    assertThat(chunked && length != null).as("framed twice: %s", head).isFalse();
    left = length == null ? 0 : Integer.parseInt(length);
    if (!listener.onHead(head)) {
      return;
    }
    if (head.containsKey("upgrade")) {
      state = State.UNTIL_CLOSED;
    } else if (chunked) {
      state = State.CHUNK_SIZE;
    } else if (left > 0) {
      state = State.COUNTED;
    } else if (length == null && head.containsKey(":status")) {
      state = State.UNTIL_CLOSED;
    } else {
      end();
    }
  }

  private void end() {
    state = State.HEAD;
    listener.onEnd(takeHeaders());
  }

  private Map<String, String> takeHeaders() {
    Map<String, String> taken = headers;
    headers = new LinkedHashMap<>();
    return taken;
  }

  private String take(int count) {
    String text = input.substring(0, count);
    input.delete(0, count);
    return text;
  }
}

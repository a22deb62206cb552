package io.evenkeel.origin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Map;
import java.util.TreeMap;

/** A socket that sends exactly what it is given. Each char stands for one byte. */
final class Client implements AutoCloseable {
  record Answer(int status, Map<String, String> fields, String body) {
    String field(String name) {
      return fields.get(name);
    }
  }

  final Socket socket = new Socket();
  final InputStream input;

  Client(InetSocketAddress server) throws IOException {
    // Small, so that a client that does not read soon stops the server's writes.
    socket.setReceiveBufferSize(64 * 1024);
    socket.setSoTimeout(30_000);
    socket.setTcpNoDelay(true);
    socket.connect(server, 30_000);
    input = new BufferedInputStream(socket.getInputStream());
  }

  /** The head for a method and target such as {@code GET /}. */
  static String request(String line, String... fields) {
    StringBuilder head = new StringBuilder(line + " HTTP/1.1\r\nHost: origin.test\r\n");
    for (String field : fields) {
      head.append(field).append("\r\n");
    }
    return head + "\r\n";
  }

  Client send(String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    return this;
  }

  Answer ask(String line, String... fields) throws IOException {
    send(request(line, fields));
    return line.startsWith("HEAD ") ? head() : answer();
  }

  Answer post(String target, String content) throws IOException {
    return send(request("POST " + target, "Content-Length: " + content.length()) + content)
        .answer();
  }

  Answer head() throws IOException {
    String statusLine = line();
    assertThat(statusLine).matches("HTTP/1\\.1 \\d{3} .*");
    Map<String, String> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line = line(); !line.isEmpty(); line = line()) {
      String[] field = line.split(": ", 2);
      fields.merge(field[0], field[1], (first, second) -> first + ", " + second);
    }
    return new Answer(Integer.parseInt(statusLine.substring(9, 12)), fields, "");
  }

  Answer answer() throws IOException {
    Answer head = head();
    int length = Integer.parseInt(head.fields().getOrDefault("Content-Length", "0"));
    byte[] body = input.readNBytes(length);
    assertThat(body.length).as("bytes of content").isEqualTo(length);
    return new Answer(head.status(), head.fields(), new String(body, ISO_8859_1));
  }

  /** Waits for the server's next move, and returns whether that was to close or reset. */
  boolean isHungUpOn() throws IOException {
    try {
      return input.read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = input.read(); next != '\n'; next = input.read()) {
      if (next < 0) {
        throw new EOFException("after \"" + line + "\"");
      }
      line.append((char) next);
    }
    assertThat(line).endsWith("\r");
    return line.substring(0, line.length() - 1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Whether the server has closed it by now. */
  boolean wasHungUpOn() {
    try {
      socket.setSoTimeout(1);
      return isHungUpOn();
    } catch (SocketTimeoutException stillOpen) {
      return false;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

package io.evenkeel.netty.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A blocking socket that a test scripts by hand. Text is one char per byte. */
public final class Wire implements AutoCloseable {
  /** The stream ended before the awaited bytes. */
  public static final class Cut extends RuntimeException {
    Cut(String how) {
      super(how);
    }
  }

  private interface Io<T> {
    T run() throws IOException;
  }

  private final Socket socket;
  private final InputStream in;

  public Wire(Socket socket) {
    this.socket = socket;
    this.in =
        io(
            () -> {
              socket.setSoTimeout((int) Waits.PATIENCE.toMillis());
              socket.setTcpNoDelay(true);
              return new BufferedInputStream(socket.getInputStream());
            });
  }

  public static Wire to(int port) {
    return new Wire(io(() -> new Socket("127.0.0.1", port)));
  }

  /** For a peer that learns of a cut from its protocol, while the socket stays open. */
  public static Cut cut(String how) {
    return new Cut(how);
  }

  /** A head from its lines. */
  public static String head(String start, String... fields) {
    return Stream.concat(Stream.of(start), Stream.of(fields))
        .collect(joining("\r\n", "", "\r\n\r\n"));
  }

  /** An HTTP/1.1 request head with a Host, from "GET /path". */
  public static String request(String methodAndTarget, String... fields) {
    return head(methodAndTarget + " HTTP/1.1\r\nHost: app.test", fields);
  }

  public static String ok(String body, String... fields) {
    return head("HTTP/1.1 200 OK\r\nContent-Length: " + body.length(), fields) + body;
  }

  public static String chunk(String data) {
    return Integer.toHexString(data.length()) + "\r\n" + data + "\r\n";
  }

  public static String noise(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(length).nextBytes(bytes);
    return new String(bytes, ISO_8859_1);
  }

  public Socket socket() {
    return socket;
  }

  public Wire send(String text) {
    return send(text.getBytes(ISO_8859_1));
  }

  Wire send(byte[] bytes) {
    return io(
        () -> {
          socket.getOutputStream().write(bytes);
          return this;
        });
  }

  public Message ask(String methodAndTarget, String... fields) {
    return send(request(methodAndTarget, fields)).message();
  }

  public String read(int count) {
    return new String(fill(new byte[count]), ISO_8859_1);
  }

  byte[] fill(byte[] bytes) {
    if (io(() -> in.readNBytes(bytes, 0, bytes.length)) < bytes.length) {
      throw new Cut("closed");
    }
    return bytes;
  }

  /** Waits for input; false if the stream ends instead. */
  public boolean hasInput() {
    return io(
        () -> {
          in.mark(1);
          boolean more = in.read() >= 0;
          in.reset();
          return more;
        });
  }

  /** Everything up to an orderly end of the stream. */
  public String rest() {
    return new String(io(in::readAllBytes), ISO_8859_1);
  }

  /** Reads until the stream ends in any way, and says whether that was a reset. */
  public boolean endsInReset() {
    try {
      rest();
      return false;
    } catch (Cut reset) {
      return true;
    }
  }

  public String line() {
    StringBuilder line = new StringBuilder();
    while (line.length() < 2 || line.charAt(line.length() - 1) != '\n') {
      line.append(read(1));
    }
    return line.substring(0, line.length() - 2);
  }

  public Message readHead() {
    return new Message(line(), fields());
  }

  public Message message() {
    return readBody(readHead());
  }

  public Message readBody(Message message) {
    String length = message.get("content-length");
    boolean response = message.start.startsWith("HTTP/");
    if (message.get("transfer-encoding") != null) {
      assertThat(length).as("Content-Length beside Transfer-Encoding").isNull();
      StringBuilder body = new StringBuilder();
      for (int size; (size = Integer.parseInt(line(), 16)) > 0; read(2)) {
        body.append(read(size));
      }
      message.body = body.toString();
      message.trailers = fields();
    } else if (length != null) {
      message.body = read(Integer.parseInt(length));
    } else if (response && message.status() >= 200 && message.status() != 204) {
      message.body = rest();
    }
    return message;
  }

  private List<String> fields() {
    return Stream.generate(this::line).takeWhile(line -> !line.isEmpty()).toList();
  }

  public Wire halfClose() {
    return io(
        () -> {
          socket.shutdownOutput();
          return this;
        });
  }

  public void reset() {
    io(
        () -> {
          socket.setSoLinger(true, 0);
          return this;
        });
    close();
  }

  @Override
  public void close() {
    io(
        () -> {
          socket.close();
          return this;
        });
  }

  private static <T> T io(Io<T> work) {
    try {
      return work.run();
    } catch (SocketTimeoutException silence) {
      throw new AssertionError("the peer stayed silent", silence);
    } catch (IOException failure) {
      throw new Cut(failure.getMessage());
    }
  }
}

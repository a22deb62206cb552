package io.evenkeel.benchmarks.soak.origin;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.benchmarks.soak.origin.Order.Ending;
import io.evenkeel.benchmarks.soak.origin.Order.Framing;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Carries out orders. It is a process of its own, so that it can be killed and paused. */
public final class OriginServer {
  /** Starts a line of output about a wrong request, whose client may no longer be there to tell. */
  public static final String COMPLAINT = "Wrong request:";

  public static final String HEALTH_PATH = "/health";

  private static final int PIECE = 16 * 1024;

  private OriginServer() {}

  /** Takes the port to listen on. */
  public static void main(String[] args) throws IOException {
    Executor threads = Executors.newCachedThreadPool();
    try (ServerSocket listener =
        new ServerSocket(Integer.parseInt(args[0]), 128, InetAddress.getLoopbackAddress())) {
      while (true) {
        Socket socket = listener.accept();
        // A kill must reset: an orderly close would pass for the end of an unframed body.
        socket.setSoLinger(true, 0);
        threads.execute(() -> serve(socket));
      }
    }
  }

  private static void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(socket.getInputStream());
      OutputStream out = new BufferedOutputStream(socket.getOutputStream(), 2 * PIECE);
      Order order;
      do {
        order = receive(in);
        respond(order, out);
      } while (order.ending() == Ending.WHOLE && order.framing() != Framing.CLOSE);
      socket.setSoLinger(order.ending() == Ending.RESET, 0);
    } catch (IOException expected) {
      // The gateway closed the connection, or passed on a client's abort.
    } catch (RuntimeException wrong) {
      System.out.println(COMPLAINT + " " + wrong);
    }
  }

  private static Order receive(InputStream in) throws IOException {
    List<String> head = Http1Input.head(in);
    String path = head.get(0).split(" ", -1)[1];
    if (path.equals(HEALTH_PATH)) {
      return new Order(0, 0, 0, Framing.LENGTH, Ending.WHOLE);
    }
    Order order = Order.parse(path);
    BodyCheck upload = order.uploadCheck();
    Http1Input.requestBody(in, head, upload);
    if (!upload.isWhole()) {
      throw new IllegalStateException("the upload differs, or was cleanly truncated: " + path);
    }
    return order;
  }

  private static void respond(Order order, OutputStream out) throws IOException {
    String framing =
        switch (order.framing()) {
          case LENGTH -> "Content-Length: " + order.download();
          case CHUNKED -> "Transfer-Encoding: chunked";
          case CLOSE -> "Connection: close";
        };
    out.write(("HTTP/1.1 200 OK\r\n" + framing + "\r\n\r\n").getBytes(US_ASCII));
    Body body = order.downloadBody();
    boolean whole = order.ending() == Ending.WHOLE;
    for (int left = whole ? order.download() : order.download() / 2; left > 0; left -= PIECE) {
      send(body.readNBytes(Math.min(left, PIECE)), order.framing(), out);
    }
    if (whole) {
      send(new byte[0], order.framing(), out);
    }
  }

  private static void send(byte[] piece, Framing framing, OutputStream out) throws IOException {
    if (framing == Framing.CHUNKED) {
      out.write((Integer.toHexString(piece.length) + "\r\n").getBytes(US_ASCII));
      out.write(piece);
      out.write("\r\n".getBytes(US_ASCII));
    } else {
      out.write(piece);
    }
    out.flush();
  }
}

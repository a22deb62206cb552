package io.evenkeel.benchmarks.soak.traffic;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.benchmarks.soak.origin.Http1Input;
import io.evenkeel.benchmarks.soak.origin.Order;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;

/** Sends an order over a TCP relay, half-closes, and reads until the other side closes too. */
record RelayClient(URI relay) implements Client {
  @Override
  public String name() {
    return "TCP relay";
  }

  @Override
  public boolean isRelayed() {
    return true;
  }

  @Override
  public Verdict run(Errand errand) throws IOException {
    Order order = errand.order();
    try (Socket socket = new Socket(relay.getHost(), relay.getPort())) {
      socket.setTcpNoDelay(true);
      if (errand.abandons()) {
        socket.setSoLinger(true, 0);
      }
      OutputStream out = socket.getOutputStream();
      String head = "PUT %s HTTP/1.1\r\nContent-Length: %d\r\n\r\n";
      out.write(head.formatted(order.path(), order.upload()).getBytes(US_ASCII));
      if (errand.abandonsUpload()) {
        out.write(order.uploadBody().readNBytes(order.upload() / 2));
        return Verdict.ABANDONED;
      }
      order.uploadBody().transferTo(out);
      socket.shutdownOutput();
      InputStream in = new BufferedInputStream(socket.getInputStream());
      return Http1Input.head(in).get(0).equals("HTTP/1.1 200 OK")
          ? errand.judge(in)
          : Verdict.WRONG;
    } catch (EOFException closedInOrder) {
      // An origin that fails always resets, and the relay must pass that on.
      return Verdict.TRUNCATED;
    }
  }
}

package io.evenkeel.gateway;

import io.evenkeel.origin.OriginServer;
import io.evenkeel.origin.connection.Limits;
import io.evenkeel.origin.http.Response;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

/** One of the demo's upstreams: the staged web server, with a handler that blocks for a while. */
final class DemoOrigin implements AutoCloseable {
  private final OriginServer server;
  private volatile boolean away;

  DemoOrigin(String name, Duration delay) throws IOException {
    server =
        OriginServer.start(
            new InetSocketAddress("127.0.0.1", 0),
            Limits.DEFAULT,
            (request, endpoints) -> answer(name, delay));
  }

  /** While it is away it hangs up on every request. */
  void comeOrGo() {
    away = !away;
  }

  String address() {
    return "127.0.0.1:" + server.address().getPort();
  }

  private Response answer(String name, Duration delay) throws IOException, InterruptedException {
    Thread.sleep(delay.toMillis());
    if (away) {
      throw new IOException("The " + name + " origin is away");
    }
    return Response.text(200, "Hello from the " + name + " origin\n");
  }

  @Override
  public void close() {
    server.close();
  }
}

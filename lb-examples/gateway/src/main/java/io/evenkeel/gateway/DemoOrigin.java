package io.evenkeel.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;

/** One of the demo's upstreams. */
final class DemoOrigin implements AutoCloseable {
  private final String name;
  private final HttpServer server;
  private volatile boolean away;

  DemoOrigin(String name, Duration delay, ScheduledExecutorService timer) throws IOException {
    this.name = name;
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/", call -> timer.schedule(() -> answer(call), delay.toMillis(), MILLISECONDS));
    server.start();
  }

  /** While it is away it hangs up on every request. */
  void comeOrGo() {
    away = !away;
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private boolean answer(HttpExchange call) throws IOException {
    try (call) {
      if (!away) {
        byte[] body = ("Hello from the " + name + " origin\n").getBytes(UTF_8);
        boolean head = call.getRequestMethod().equals("HEAD");
        call.sendResponseHeaders(200, head ? -1 : body.length);
        call.getResponseBody().write(body, 0, head ? 0 : body.length);
      }
      return !away;
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

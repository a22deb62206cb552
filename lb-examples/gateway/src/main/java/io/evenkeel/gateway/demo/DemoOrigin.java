package io.evenkeel.gateway.demo;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.origin.OriginServer;
import io.evenkeel.origin.connection.Limits;
import io.evenkeel.origin.http.Response;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Supplier;

/** One of the demo's upstreams: the staged web server, with a handler that blocks for a while. */
final class DemoOrigin implements AutoCloseable {
  private final OriginServer server;
  private volatile boolean away;
  private volatile long pausedUntil = System.nanoTime();

  DemoOrigin(String name, Supplier<Duration> delays, Limits limits) throws IOException {
    server =
        OriginServer.start(
            new InetSocketAddress("127.0.0.1", 0),
            limits,
            (request, endpoints) -> answer(name, delays.get()));
  }

  /** While it is away it hangs up on every request. */
  void comeOrGo() {
    away = !away;
  }

  /** Answers nothing for a while, as if a garbage collector had stopped it. */
  void pause(Duration length) {
    pausedUntil = System.nanoTime() + length.toNanos();
  }

  String address() {
    return "127.0.0.1:" + server.address().getPort();
  }

  private Response answer(String name, Duration delay) throws IOException, InterruptedException {
    Thread.sleep(delay.toMillis());
    NANOSECONDS.sleep(pausedUntil - System.nanoTime());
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

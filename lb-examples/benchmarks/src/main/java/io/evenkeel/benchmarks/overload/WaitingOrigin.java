package io.evenkeel.benchmarks.overload;

import static java.time.Duration.ofMillis;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An origin with a fixed number of workers, which wait instead of working. More must queue. */
final class WaitingOrigin implements AutoCloseable {
  static final int WORKERS = 10;
  static final Duration SERVICE_TIME = ofMillis(100);

  private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
  private final HttpServer server;

  WaitingOrigin() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 128);
    server.setExecutor(workers);
    server.createContext("/", WaitingOrigin::serve);
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private static void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().close();
      Thread.sleep(SERVICE_TIME.toMillis());
      exchange.sendResponseHeaders(200, -1);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }
}

package io.evenkeel.embedding.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.net.InetSocketAddress;

/** An HTTP server on loopback that answers with its name, and with the caller's if it is told. */
final class WebStandIn implements AutoCloseable {
  static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

  final Upstream upstream;
  private final HttpServer server = HttpServer.create(ANY_PORT, 0);

  WebStandIn(String name) throws IOException {
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String user = exchange.getRequestHeaders().getFirst("x-user");
            byte[] body = (user == null ? name : name + " for " + user).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
    upstream = Upstream.of("127.0.0.1", server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

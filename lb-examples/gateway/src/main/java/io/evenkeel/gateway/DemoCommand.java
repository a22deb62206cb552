package io.evenkeel.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.evenkeel.gateway.config.ConfigFile;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Three origins and a gateway before them, with nothing to set up. */
@Command(name = "demo", description = "Start three origins and a gateway before them, on loopback.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DemoCommand implements Callable<Integer> {
  private static final String CONFIGURATION =
      """
      listeners:
        - {bind: "127.0.0.1:%d", pool: demo}
      pools:
        demo:
          upstreams: [%s]
          health-check: {path: /, interval: 1s}
      admin: {bind: "127.0.0.1:0"}
      """;

  private static final String INVITATION =
      """

      Three origins stand behind http://%1$s. Try:

        curl http://%1$s/        each origin answers in turn
        curl http://%1$s/slow &  holds one for 10 s; the others take the rest
        curl http://%2$s/status  shows each origin's state and load

      Ctrl-C drains and stops.

      """;

  @ParentCommand private Main main;

  @Option(names = "--port", paramLabel = "N", description = "The gateway's port (default: 8080).")
  private int port = 8080;

  @Override
  public Integer call() throws IOException {
    ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
    List<HttpServer> origins = new ArrayList<>();
    try {
      for (String name : List.of("a", "b", "c")) {
        origins.add(startOrigin(name, later));
      }
      String upstreams =
          origins.stream()
              .map(origin -> "\"127.0.0.1:" + origin.getAddress().getPort() + "\"")
              .collect(joining(", "));
      main.process.serve(
          () -> ConfigFile.parseYaml("demo", CONFIGURATION.formatted(port, upstreams)),
          gateway ->
              System.out.printf(INVITATION, gateway.addresses().get(0), gateway.adminAddress()));
      return 0;
    } finally {
      origins.forEach(origin -> origin.stop(0));
      later.shutdownNow();
    }
  }

  private static HttpServer startOrigin(String name, ScheduledExecutorService later)
      throws IOException {
    HttpServer origin = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    origin.createContext("/", exchange -> answer(exchange, name));
    origin.createContext(
        "/slow", exchange -> later.schedule(() -> answer(exchange, name), 10, SECONDS));
    origin.start();
    return origin;
  }

  private static boolean answer(HttpExchange exchange, String name) throws IOException {
    try (exchange) {
      byte[] body = ("Hello from origin " + name + "\n").getBytes(UTF_8);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(200, head ? -1 : body.length);
      exchange.getResponseBody().write(body, 0, head ? 0 : body.length);
      return true;
    }
  }
}

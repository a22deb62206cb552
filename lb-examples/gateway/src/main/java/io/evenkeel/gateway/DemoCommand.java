package io.evenkeel.gateway;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.gateway.config.ConfigException;
import io.evenkeel.gateway.config.ConfigFile;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Three origins, a gateway before them and a little traffic, with nothing to set up. */
@Command(name = "demo", description = "Start three origins and a gateway before them, on loopback.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DemoCommand implements Callable<Integer> {
  private static final int TRAFFIC_MINUTES = 30;
  private static final String CONFIGURATION =
      """
      listeners:
        - {bind: "127.0.0.1:%d", pool: demo}
      pools:
        demo:
          upstreams: ["%s", "%s", "%s"]
          health-check: {path: /, interval: 1s}
      admin: {bind: "127.0.0.1:0"}
      """;

  private static final String INVITATION =
      """

      Three origins stand behind the gateway: one quick, one slow, and one that comes and goes.
      For %d minutes they get 20 requests a second.

        Watch the balancing at http://%s/
        Ask for yourself with  curl http://%s/
        The slow one's threads http://%s/-/stages

      Ctrl-C drains and stops.

      """;

  @ParentCommand private Main main;

  @Option(names = "--port", paramLabel = "N", description = "The gateway's port (default: 8080).")
  private int port = 8080;

  @Override
  public Integer call() throws IOException {
    if (port < 0 || port > 65_535) {
      throw new ConfigException("--port must be from 0 to 65535, not " + port);
    }
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try (DemoOrigin quick = new DemoOrigin("quick", ofMillis(20));
        DemoOrigin slow = new DemoOrigin("slow", ofMillis(400));
        DemoOrigin fickle = new DemoOrigin("fickle", ofMillis(20))) {
      timer.scheduleAtFixedRate(fickle::comeOrGo, 15, 15, SECONDS);
      String text =
          CONFIGURATION.formatted(port, quick.address(), slow.address(), fickle.address());
      main.process.serve(
          () -> ConfigFile.parseYaml("demo", text),
          gateway -> {
            String address = gateway.addresses().get(0);
            System.out.printf(
                INVITATION, TRAFFIC_MINUTES, gateway.adminAddress(), address, slow.address());
            sendTraffic(address, timer);
          });
      return 0;
    } finally {
      timer.shutdownNow();
    }
  }

  private static void sendTraffic(String address, ScheduledExecutorService timer) {
    HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address)).timeout(ofSeconds(5)).build();
    Future<?> traffic =
        timer.scheduleWithFixedDelay(
            () -> client.sendAsync(request, BodyHandlers.discarding()), 0, 50, MILLISECONDS);
    timer.schedule(() -> traffic.cancel(false), TRAFFIC_MINUTES, TimeUnit.MINUTES);
  }
}

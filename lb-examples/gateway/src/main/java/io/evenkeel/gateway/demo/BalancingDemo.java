package io.evenkeel.gateway.demo;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.evenkeel.origin.connection.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Three unequal origins under the default settings. */
public final class BalancingDemo extends Demo {
  private static final String CONFIGURATION =
      """
      listeners:
        - {bind: "127.0.0.1:%d", pool: demo}
      pools:
        demo:
          upstreams: ["%s", "%s", "%s"]
          health-check: {path: /, interval: 1s}
      """;

  private static final String INVITATION =
      """

      Three origins stand behind the gateway: one quick, one slow, and one that comes and goes.
      For %d minutes they get 20 requests a second.

        Watch the balancing at http://%s/
        Ask for yourself with  curl http://%s/
        The slow one's threads http://%s/-/stages

      For a worse day, run "demo pause" or "demo overload". Ctrl-C drains and stops.

      """;

  private String slow = "";

  @Override
  public String prepare(int port) throws IOException {
    String quick = startOrigin("quick", () -> ofMillis(20), Limits.DEFAULT).address();
    slow = startOrigin("slow", () -> ofMillis(400), Limits.DEFAULT).address();
    DemoOrigin fickle = startOrigin("fickle", () -> ofMillis(20), Limits.DEFAULT);
    repeat(ofSeconds(15), ofSeconds(15), fickle::comeOrGo);
    return CONFIGURATION.formatted(port, quick, slow, fickle.address());
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the status page shows the results
  public void begin(List<String> listeners, String admin) {
    System.out.printf(INVITATION, TRAFFIC_MINUTES, admin, listeners.get(0), slow);
    repeat(Duration.ZERO, ofMillis(50), () -> ask(listeners.get(0), ofSeconds(5)));
  }
}

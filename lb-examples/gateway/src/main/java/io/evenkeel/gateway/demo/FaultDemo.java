package io.evenkeel.gateway.demo;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.evenkeel.origin.connection.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * Two equal fleets with the same fault and the same traffic. One pool has the default settings, and
 * the other the adaptive strategy, hedging and overload control.
 */
public final class FaultDemo extends Demo {
  /** What goes wrong. */
  public enum Fault {
    PAUSE("Every 3 s one origin of each fleet stops for 1 s, as for a garbage collector."),
    OVERLOAD("After 5 s the clients send one and a half times what a fleet can serve.");

    private final String description;

    Fault(String description) {
      this.description = description;
    }
  }

  private static final int ORIGINS = 4;
  private static final int WORKERS = 4;
  private static final Duration MEAN_SERVICE_TIME = ofMillis(100);
  private static final Duration PATIENCE = ofSeconds(2);
  private static final Duration REPORT_EVERY = ofSeconds(5);

  /** At this gap between requests a fleet is exactly at its capacity. */
  private static final Duration FULL_LOAD_GAP = MEAN_SERVICE_TIME.dividedBy(ORIGINS * WORKERS);

  private static final String CONFIGURATION =
      """
      listeners:
        - {bind: "127.0.0.1:0", pool: default}
        - {bind: "127.0.0.1:%d", pool: adaptive}
      pools:
        default:
          upstreams: %s
        adaptive:
          upstreams: %s
          balancer: adaptive
          hedge: {}
          max-in-flight: adaptive
      """;

  private static final String INVITATION =
      """

      Two fleets of four origins get the same requests for %d minutes. Clients give up after 2 s.
      %s

        Watch both pools at  http://%s/
        The default settings http://%s/
        The three features   http://%s/   (balancer: adaptive, hedge: {}, max-in-flight: adaptive)

      Each line is what the clients saw in 5 s. Ctrl-C drains and stops.

      %-54s   %s
      """;

  private final Fault fault;
  private final List<List<DemoOrigin>> fleets = new ArrayList<>();
  private int pauses;

  public FaultDemo(Fault fault) {
    this.fault = fault;
  }

  @Override
  public String prepare(int port) throws IOException {
    return CONFIGURATION.formatted(port, startFleet(), startFleet());
  }

  private List<String> startFleet() throws IOException {
    Limits limits = Limits.DEFAULT.withStages(1000, WORKERS, Limits.DEFAULT.threadIdle());
    long mean = MEAN_SERVICE_TIME.toMillis();
    Supplier<Duration> delays =
        () -> ofMillis(mean / 2 + ThreadLocalRandom.current().nextLong(mean));
    List<DemoOrigin> fleet = new ArrayList<>();
    while (fleet.size() < ORIGINS) {
      fleet.add(startOrigin("number " + (fleet.size() + 1), delays, limits));
    }
    fleets.add(fleet);
    return fleet.stream().map(origin -> '"' + origin.address() + '"').toList();
  }

  @Override
  public void begin(List<String> listeners, String admin) {
    System.out.printf(
        INVITATION,
        TRAFFIC_MINUTES,
        fault.description,
        admin,
        listeners.get(0),
        listeners.get(1),
        "The default settings",
        "The three features");
    List<Tally> tallies = List.of(new Tally(), new Tally());
    Runnable askBoth =
        () -> {
          for (int side = 0; side < tallies.size(); side++) {
            tallies.get(side).count(ask(listeners.get(side), PATIENCE));
          }
        };
    repeat(Duration.ZERO, FULL_LOAD_GAP.multipliedBy(2), askBoth);
    if (fault == Fault.OVERLOAD) {
      repeat(REPORT_EVERY, FULL_LOAD_GAP, askBoth);
    } else {
      repeat(ofSeconds(3), ofSeconds(3), this::pauseNext);
    }
    repeat(
        REPORT_EVERY,
        REPORT_EVERY,
        () -> System.out.println(tallies.get(0).report() + "   " + tallies.get(1).report()));
  }

  private void pauseNext() {
    int index = pauses++ % ORIGINS;
    fleets.forEach(fleet -> fleet.get(index).pause(ofSeconds(1)));
  }
}

package io.evenkeel.core.testing.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ready-made scenarios, on which a strategy can be compared with the built-in ones. Any thread may
 * ask for them.
 */
public final class Scenarios {
  private static final int SERVERS = 10;
  private static final int WORKERS = 4;
  private static final int KEYS = 100_000;
  private static final ServiceTime USUAL = ServiceTime.logNormal(ofMillis(40), 0.5);

  private static final Duration PROBE_INTERVAL = ofMillis(250);
  private static final Key<Integer> COST = Key.named("cost");
  private static final String HOT_KEY = "hot";

  private Scenarios() {}

  /**
   * Variations on ten servers of four workers and 40 ms a request, at 70% of their capacity: equal
   * upstreams, one slow, one failing fast (with and without ejection), mixed capacity, a pause, a
   * rolling restart (with probes, with slow start too, and with neither), a hot key, many
   * balancers, one that hangs, one client with a bad URL, and quiet streams.
   */
  public static List<Scenario> standard() {
    Server slow = Server.of(upstream(0), WORKERS, ServiceTime.logNormal(ofMillis(200), 0.5));
    Server failing = usual(0).withFailures(0.5);
    return Stream.of(
            fleet("equal upstreams", Scenarios::usual),
            fleetWith("one slow", slow),
            fleetWith("one failing fast", failing),
            fleetWith("one failing, no ejection", failing).pool(it -> it.ejection(Ejection.off())),
            fleet("mixed capacity", Scenarios::smallOrBig),
            fleetWith("a pause", usual(0).withPause(ofSeconds(15), ofMillis(1500))),
            restart("rolling restart").probeInterval(PROBE_INTERVAL),
            restart("restart, slow start")
                .probeInterval(PROBE_INTERVAL)
                .pool(it -> it.slowStart(ofSeconds(4))),
            restart("restart, no probes"),
            fleet("a hot key", Scenarios::usual).requests(Scenarios::oftenHot),
            fleet("many balancers", Scenarios::usual).balancers(100),
            fleetWith("one hangs", usual(0).withPause(ofSeconds(15), ofSeconds(60)))
                .clientsLeaveAfter(ofSeconds(1)),
            fleet("a bad URL", Scenarios::usual)
                .requests(Scenarios::oftenHot)
                .badRequests(Scenarios::isHot),
            fleet("quiet streams", Scenarios::usual)
                .quietStreams(Scenarios::isOneInAHundred, ofSeconds(10)))
        .map(Scenario.Builder::build)
        .toList();
  }

  /**
   * Fleets like those of {@link #standard()}, in which the adaptive strategy, hedging or the
   * adaptive limit should help, or could do harm. The first kind has pauses, slow neighbours and
   * overload. The second has busy fleets with widely varying service times, fleets that have only
   * become slower or paused as a whole, costly requests, and many balancers.
   */
  public static List<Scenario> stress() {
    ServiceTime varying = ServiceTime.logNormal(ofMillis(40), 1.2);
    return Stream.of(
            fleet("collector pauses", Scenarios::pausing).requestsPerSecond(600),
            fleet("slow neighbours", Scenarios::oftenSlow).requestsPerSecond(600).balancers(3),
            fleet("overload", Scenarios::usual).requestsPerSecondFrom(ofSeconds(2), 1500),
            fleet("overload, five balancers", Scenarios::usual)
                .requestsPerSecondFrom(ofSeconds(2), 1500)
                .balancers(5),
            fleet("overload that passes", Scenarios::usual)
                .requestsPerSecondFrom(ofSeconds(10), 2000)
                .requestsPerSecondFrom(ofSeconds(15), 700),
            fleet("busy, varying times", index -> Server.of(upstream(index), WORKERS, varying))
                .requestsPerSecond(850),
            fleet("nearly full", Scenarios::usual).requestsPerSecond(950),
            fleet("all become slower", Scenarios::slowerWithWorkersToSpare),
            fleet(
                "all pause at once", index -> usual(index).withPause(ofSeconds(15), ofMillis(500))),
            fleet("some requests are costly", Scenarios::usual)
                .requests(
                    random ->
                        LeaseRequest.any().withAttribute(COST, random.nextInt(50) == 0 ? 15 : 1))
                .cost(COST)
                .requestsPerSecond(600),
            fleet("50 balancers, 50 upstreams", 50, Scenarios::usual)
                .requestsPerSecond(3500)
                .duration(ofSeconds(15))
                .balancers(50))
        .map(Scenario.Builder::build)
        .toList();
  }

  /**
   * Equal servers like those of {@link #standard()} at 70% of their capacity, measured for 4 s
   * after 1 s. Each balancer has a pool of all servers, at about 400 bytes of heap a member.
   */
  public static Scenario largeFleet(int balancers, int servers) {
    Scenario.Builder scenario =
        Scenario.builder(balancers + " balancers, " + servers + " upstreams");
    IntStream.range(0, Checks.atLeast("servers", 1, servers))
        .forEach(index -> scenario.server(usual(index)));
    return scenario
        .balancers(balancers)
        .requestsPerSecond(70.0 * servers)
        .timeout(ofSeconds(2))
        .warmUp(ofSeconds(1))
        .duration(ofSeconds(4))
        .build();
  }

  private static Scenario.Builder fleet(String name, IntFunction<Server> servers) {
    return fleet(name, SERVERS, servers);
  }

  private static Scenario.Builder fleet(String name, int size, IntFunction<Server> servers) {
    Scenario.Builder scenario = Scenario.builder(name);
    IntStream.range(0, size).mapToObj(servers).forEach(scenario::server);
    return scenario
        .requestsPerSecond(700)
        .warmUp(ofSeconds(5))
        .duration(ofSeconds(40))
        .timeout(ofSeconds(2))
        .requests(Scenarios::anyKey);
  }

  private static Scenario.Builder fleetWith(String name, Server odd) {
    return fleet(name, index -> index == 0 ? odd : usual(index));
  }

  /** In a rolling restart each server in turn is down for one second, and then slow for two. */
  private static Scenario.Builder restart(String name) {
    return fleet(
        name,
        index -> {
          Duration stop = ofSeconds(5 + 4L * index);
          return usual(index)
              .withOutage(stop, ofSeconds(1))
              .withSlowdown(stop.plusSeconds(1), ofSeconds(2), 0.25);
        });
  }

  private static Server usual(int index) {
    return Server.of(upstream(index), WORKERS, USUAL);
  }

  /** Each server stops for 0.4 s in every 5, one after another. */
  private static Server pausing(int index) {
    Server server = usual(index);
    for (int round = 0; round < 10; round++) {
      server = server.withPause(ofMillis(5000L * round + 500L * index), ofMillis(400));
    }
    return server;
  }

  /** Two servers at a time run at a quarter of their speed, and which two changes every 5 s. */
  private static Server oftenSlow(int index) {
    Server server = usual(index);
    for (int round = index % 5; round < 10; round += 5) {
      server = server.withSlowdown(ofSeconds(5L * round), ofSeconds(5), 0.25);
    }
    return server;
  }

  /** As when a database that all of them use has become slow. */
  private static Server slowerWithWorkersToSpare(int index) {
    return Server.of(upstream(index), 10 * WORKERS, USUAL)
        .withSlowdown(ofSeconds(15), ofSeconds(60), 0.2);
  }

  private static Server smallOrBig(int index) {
    int workers = index % 2 == 0 ? 1 : 7;
    return Server.of(upstream(index).withWeight(workers), workers, USUAL);
  }

  private static Upstream upstream(int index) {
    return Upstream.of("server-" + index, 80);
  }

  private static LeaseRequest anyKey(RandomGenerator random) {
    return LeaseRequest.any().withHashKey("user-" + random.nextInt(KEYS));
  }

  private static LeaseRequest oftenHot(RandomGenerator random) {
    return random.nextDouble() < 0.2 ? LeaseRequest.any().withHashKey(HOT_KEY) : anyKey(random);
  }

  private static boolean isHot(LeaseRequest request) {
    return request.hashKey().orElseThrow().equals(HOT_KEY);
  }

  private static boolean isOneInAHundred(LeaseRequest request) {
    return request.hashKey().orElseThrow().endsWith("00");
  }
}

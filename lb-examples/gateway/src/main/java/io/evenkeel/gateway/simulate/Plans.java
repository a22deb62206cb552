package io.evenkeel.gateway.simulate;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.simulation.Scenario;
import io.evenkeel.core.testing.simulation.Scenarios;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Which strategies are run in which scenarios. */
final class Plans {
  static final int LARGE_BALANCERS = 1_000;
  static final int LARGE_UPSTREAMS = 10_000;

  private static final List<Balancer> STRATEGIES =
      List.of(
          Balancer.leastConnections(),
          Balancer.adaptive(),
          Balancer.twoChoices(),
          Balancer.peakEwma(),
          Balancer.roundRobin(),
          Balancer.random(),
          Balancer.consistentHash(),
          Balancer.consistentHash(1.25));

  private Plans() {}

  /**
   * Runs share nothing, so they may take all cores and still give the same rows in the same order.
   */
  static List<Row> standard(long seed) {
    return Scenarios.standard().parallelStream()
        .flatMap(
            scenario ->
                Stream.concat(
                    STRATEGIES.stream().map(it -> Row.of(scenario, seed, index -> it)),
                    Stream.of(withAllFeatures(scenario, seed))))
        .toList();
  }

  /** Each feature alone, and all together, beside the default settings. */
  static List<Row> features(long seed) {
    return Scenarios.stress().parallelStream()
        .flatMap(
            scenario ->
                Stream.of(
                    Row.of(scenario, seed, index -> Balancer.leastConnections()),
                    Row.of(scenario, seed, index -> Balancer.adaptive()),
                    Row.of(
                            scenario.withPool(Plans::hedge),
                            seed,
                            index -> Balancer.leastConnections())
                        .named("hedging"),
                    Row.of(
                            scenario.withPool(Plans::limit),
                            seed,
                            index -> Balancer.leastConnections())
                        .named("adaptive limit"),
                    withAllFeatures(scenario, seed)))
        .toList();
  }

  private static void hedge(UpstreamPool.Builder pool) {
    pool.hedging(Hedging.builder().build());
  }

  private static void limit(UpstreamPool.Builder pool) {
    pool.adaptiveLimit(true);
  }

  private static Row withAllFeatures(Scenario scenario, long seed) {
    return Row.of(
            scenario.withPool(Plans::hedge).withPool(Plans::limit),
            seed,
            index -> Balancer.adaptive())
        .named("adaptive with hedging and limit");
  }

  /** One run at a time, since each fills the heap. */
  static List<Row> large(long seed, int balancers, int upstreams) {
    Scenario fleet = Scenarios.largeFleet(balancers, upstreams);
    Balancer inner = Balancer.leastConnections();
    List<Row> rows = new ArrayList<>();
    rows.add(Row.of(fleet, seed, index -> inner));
    for (int size : List.of(100, 20)) {
      rows.add(Row.of(fleet, seed, index -> Balancer.subset(index, size, inner)));
    }
    return rows;
  }
}

package io.evenkeel.gateway.simulate;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.testing.simulation.Scenario;
import io.evenkeel.core.testing.simulation.Scenarios;
import java.util.ArrayList;
import java.util.List;

/** Which strategies are run in which scenarios. */
final class Plans {
  static final int LARGE_BALANCERS = 1_000;
  static final int LARGE_UPSTREAMS = 10_000;

  private static final List<Balancer> STRATEGIES =
      List.of(
          Balancer.leastConnections(),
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
        .flatMap(scenario -> STRATEGIES.stream().map(it -> Row.of(scenario, seed, index -> it)))
        .toList();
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

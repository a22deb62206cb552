package io.evenkeel.gateway.simulate;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.testing.simulation.Scenario;
import io.evenkeel.core.testing.simulation.SimulationResult;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** The figures of one strategy in one scenario. Latencies are in milliseconds. */
record Row(
    String scenario,
    String strategy,
    double p50,
    double p99,
    double p999,
    double errorPercent,
    double imbalance,
    double connections,
    double shedPercent,
    double hedgePercent) {
  static final List<String> HEADINGS =
      List.of(
          "scenario",
          "strategy",
          "p50 ms",
          "p99 ms",
          "p99.9 ms",
          "errors %",
          "imbalance",
          "connections",
          "shed %",
          "hedged %");

  static Row of(Scenario scenario, long seed, IntFunction<Balancer> balancers) {
    SimulationResult result = scenario.run(seed, balancers);
    return new Row(
        scenario.name(),
        balancers.apply(0).toString(),
        millis(result.latency(0.5)),
        millis(result.latency(0.99)),
        millis(result.latency(0.999)),
        100.0 * result.errors() / result.requests(),
        result.imbalance(),
        result.connectionsPerBalancer(),
        100.0 * result.shed() / result.requests(),
        100.0 * result.hedges() / result.requests());
  }

  Row named(String name) {
    return new Row(
        scenario,
        name,
        p50,
        p99,
        p999,
        errorPercent,
        imbalance,
        connections,
        shedPercent,
        hedgePercent);
  }

  /** In the order of {@link #HEADINGS}. */
  List<String> cells() {
    return List.of(
        scenario,
        strategy,
        decimal(p50, 1),
        decimal(p99, 1),
        decimal(p999, 1),
        decimal(errorPercent, 2),
        decimal(imbalance, 2),
        decimal(connections, 0),
        decimal(shedPercent, 2),
        decimal(hedgePercent, 2));
  }

  static String decimal(double value, int places) {
    return String.format(Locale.ROOT, "%." + places + "f", value);
  }

  private static double millis(Duration time) {
    return (double) time.toNanos() / 1e6;
  }
}

package io.evenkeel.benchmarks.proxies;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** For each proxy on one workload, its microseconds of CPU time per request in every round. */
record Result(String workload, Map<String, List<Double>> microsByProxy) {
  Quartiles micros(String proxy) {
    return Quartiles.of(rounds(proxy));
  }

  /**
   * Divides round by round, which cancels the machine's drift. Empty if the baseline did not run.
   */
  Optional<Quartiles> ratio(String proxy, String baseline) {
    if (!microsByProxy.containsKey(baseline)) {
      return Optional.empty();
    }
    List<Double> own = rounds(proxy);
    List<Double> base = rounds(baseline);
    return Optional.of(
        Quartiles.of(
            IntStream.range(0, own.size()).mapToObj(i -> own.get(i) / base.get(i)).toList()));
  }

  /** The peer with the lower median. Choosing anew in each round would pick out the peers' luck. */
  Optional<String> betterPeerOf(String proxy) {
    return microsByProxy.keySet().stream()
        .filter(peer -> !peer.equals(proxy))
        .min(Comparator.comparingDouble(peer -> micros(peer).median()));
  }

  private List<Double> rounds(String proxy) {
    return microsByProxy.getOrDefault(proxy, List.of());
  }
}

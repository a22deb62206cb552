package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.report.Quartiles;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** For each trial of a comparison, its microseconds in every round. */
record Result(Map<String, List<Double>> microsByTrial) {
  boolean has(String trial) {
    return microsByTrial.containsKey(trial);
  }

  Quartiles micros(String trial) {
    return Quartiles.of(rounds(trial));
  }

  /** Divides round by round, which cancels the machine's drift. */
  Quartiles ratio(String trial, String baseline) {
    List<Double> own = rounds(trial);
    List<Double> base = rounds(baseline);
    return Quartiles.of(
        IntStream.range(0, own.size()).mapToObj(i -> own.get(i) / base.get(i)).toList());
  }

  /** The one with the lowest median. Choosing anew in each round would pick out their luck. */
  Optional<String> bestOf(List<String> trials) {
    return trials.stream()
        .filter(this::has)
        .min(Comparator.comparingDouble(trial -> micros(trial).median()));
  }

  private List<Double> rounds(String trial) {
    return microsByTrial.getOrDefault(trial, List.of());
  }
}

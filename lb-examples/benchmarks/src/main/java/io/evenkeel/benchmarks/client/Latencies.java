package io.evenkeel.benchmarks.client;

import java.util.Arrays;
import java.util.List;

/** How long each of some requests took. */
public final class Latencies {
  private final long[] sortedNanos;

  Latencies(long[] nanos) {
    sortedNanos = Arrays.stream(nanos).sorted().toArray();
  }

  public static Latencies merge(List<Latencies> parts) {
    return new Latencies(
        parts.stream().flatMapToLong(part -> Arrays.stream(part.sortedNanos)).toArray());
  }

  /** By nearest rank, so 1 gives the slowest. */
  public double micros(double quantile) {
    return sortedNanos[(int) Math.ceil(quantile * sortedNanos.length) - 1] / 1e3;
  }
}

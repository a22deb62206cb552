package io.evenkeel.benchmarks.proxies;

import java.io.IOException;

/** One side of a comparison. */
record Trial(String name, int warmUpRounds, Round round) {
  Trial named(String other) {
    return new Trial(other, warmUpRounds, round);
  }

  interface Round {
    /** Applies some load, and returns a figure in microseconds. */
    double measure() throws IOException, InterruptedException;
  }
}

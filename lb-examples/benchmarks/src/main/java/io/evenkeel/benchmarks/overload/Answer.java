package io.evenkeel.benchmarks.overload;

/** A status, or 0 for none, with the times at which the request was due and answered. */
record Answer(int status, long dueNanos, long endNanos) {
  double millis() {
    return (endNanos - dueNanos) / 1e6;
  }
}

package io.evenkeel.core.testing.simulation;

import io.evenkeel.core.upstream.Outcome;
import java.util.stream.LongStream;

/** The statistics of one part of a run: the warm-up or the measurement. */
final class RequestStats {
  final LongStream.Builder latencies = LongStream.builder();

  // These arrays are indexed by the server's index.
  final long[] requestsTo;
  final double[] workFor;

  long requests;
  long errors;
  long served;
  long shed;
  long hedges;
  double waitedNanos;
  private long ended;

  RequestStats(int servers) {
    requestsTo = new long[servers];
    workFor = new double[servers];
  }

  void gaveWork(int server, long nanos) {
    workFor[server] += (double) nanos;
  }

  void waited(long nanos) {
    served++;
    waitedNanos += (double) nanos;
  }

  /**
   * Latency includes timeouts and excludes other failures, so that neither makes a strategy look
   * fast.
   */
  void ended(Outcome outcome, long latency) {
    ended++;
    if (outcome != Outcome.SUCCESS) {
      errors++;
    }
    if (outcome == Outcome.SUCCESS || outcome == Outcome.TIMEOUT) {
      latencies.add(latency);
    }
  }

  boolean hasOpenRequests() {
    return ended < requests;
  }
}

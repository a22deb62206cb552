package io.evenkeel.benchmarks.faults;

import java.util.Arrays;

/**
 * What one proxy's clients saw. Times are in milliseconds, and shares from 0 to 1.
 *
 * @param p99 of all requests, where one that was not served counts as the clients' whole patience
 * @param servedP99 of the served requests alone; NaN if there was none
 * @param goodput the served requests, as a share of the fleet's capacity
 * @param extraLoad how many more requests the origins got than the clients sent
 */
record Figures(
    double p50, double p99, double servedP99, double failed, double goodput, double extraLoad) {
  static Figures of(double[] servedSeconds, long requests, double seconds, double amplification) {
    double[] sorted = Arrays.stream(servedSeconds).sorted().toArray();
    return new Figures(
        millis(sorted, requests, 0.5),
        millis(sorted, requests, 0.99),
        sorted.length == 0 ? Double.NaN : millis(sorted, sorted.length, 0.99),
        1 - (double) sorted.length / requests,
        sorted.length / seconds / Fleet.CAPACITY,
        Math.max(0, amplification - 1));
  }

  private static double millis(double[] served, long requests, double quantile) {
    int rank = (int) Math.ceil(quantile * (double) requests);
    return 1000 * (rank > served.length ? Clients.PATIENCE_SECONDS : served[rank - 1]);
  }
}

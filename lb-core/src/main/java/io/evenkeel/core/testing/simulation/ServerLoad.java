package io.evenkeel.core.testing.simulation;

/** What a server still holds, from all balancers, as it sends an answer. Immutable. */
public final class ServerLoad {
  private final int requests;
  private final double cost;

  ServerLoad(int requests, double cost) {
    this.requests = requests;
    this.cost = cost;
  }

  /** How many requests wait or are being worked on. */
  public int requests() {
    return requests;
  }

  /** The sum of those requests' {@linkplain Scenario.Builder#cost costs}. */
  public double cost() {
    return cost;
  }
}

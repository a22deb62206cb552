package io.evenkeel.core.testing.simulation;

/**
 * A server's remaining load, from all balancers, at the moment when it sends a response. Immutable.
 */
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

package io.evenkeel.benchmarks.faults;

import java.util.Locale;

/** What goes wrong with a fleet. Times are in seconds from the first request. */
enum Fault {
  HEALTHY("nothing is wrong"),
  SLOW("one origin is five times as slow"),
  PAUSES("each origin stops for 0.5 s in every 6"),
  FROZEN("one origin stops for good"),
  FAILING("two origins answer a quarter of their requests with 503"),
  OVERLOAD("clients send 1.5 times the capacity");

  /** Every fleet is healthy at first, as one is when a balancer has been running for a while. */
  static final double STARTS_AT = 4;

  private static final double PAUSE = 0.5;
  private static final double PAUSE_EVERY = 6;

  final String description;

  Fault(String description) {
    this.description = description;
  }

  /** The share of the fleet's capacity that clients ask for. */
  double load(double time) {
    return this == OVERLOAD && time >= STARTS_AT ? 1.5 : 0.6;
  }

  double slowness(int origin, double time) {
    return this == SLOW && origin == 0 && time >= STARTS_AT ? 5 : 1;
  }

  double failureRate(int origin, double time) {
    return this == FAILING && origin < 2 && time >= STARTS_AT ? 0.25 : 0;
  }

  /** How much longer the origin does nothing at all; 0 while it runs. */
  double stoppedFor(int origin, double time) {
    if (time < STARTS_AT) {
      return 0;
    }
    if (this == FROZEN && origin == 0) {
      return 3600;
    }
    double phase = (time + origin * PAUSE_EVERY / Fleet.ORIGINS) % PAUSE_EVERY;
    return this == PAUSES ? Math.max(0, PAUSE - phase) : 0;
  }

  /** Its name on the command line and in the table. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

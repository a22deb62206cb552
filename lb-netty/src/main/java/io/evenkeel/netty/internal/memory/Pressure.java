package io.evenkeel.netty.internal.memory;

/** How short a budget is. Each level keeps the measures of those before it. */
public enum Pressure {
  /** Request bodies are no longer kept for another attempt. */
  NO_REPLAY(40),
  /** Reads and HTTP/2 windows shrink, so that the kernel and the peer hold the bytes instead. */
  SMALL_READS(50),
  /** The holders that have the most, and have been stalled for longest, are aborted. */
  ABORT_STALLED(75),
  /** New work is refused, except what fits into a route's {@link Headroom}. */
  REFUSE(90),
  /** Large holders are aborted at once, even if they are moving. */
  EXHAUSTED(100);

  /** The share of the budget, in percent, at which this level begins. */
  final int percent;

  Pressure(int percent) {
    this.percent = percent;
  }
}

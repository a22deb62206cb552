package io.evenkeel.core.pool;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/** What a pool's overload control and hedging are doing, at one moment. Immutable. */
public final class PoolLoad {
  static final PoolLoad NONE = new PoolLoad(OptionalInt.empty(), 0, 0, 0, 0, 0, 0);

  private final OptionalInt limit;
  private final int unanswered;
  private final int queued;
  private final long shed;
  private final long hedgeDelayNanos;
  private final long hedgesSent;
  private final long hedgesWon;

  PoolLoad(
      OptionalInt limit,
      int unanswered,
      int queued,
      long shed,
      long hedgeDelayNanos,
      long hedgesSent,
      long hedgesWon) {
    this.limit = limit;
    this.unanswered = unanswered;
    this.queued = queued;
    this.shed = shed;
    this.hedgeDelayNanos = hedgeDelayNanos;
    this.hedgesSent = hedgesSent;
    this.hedgesWon = hedgesWon;
  }

  /** The adaptive limit on {@link #unanswered} requests. Empty unless the pool is overloaded. */
  public OptionalInt limit() {
    return limit;
  }

  /** How many leases await the start of their response. */
  public int unanswered() {
    return unanswered;
  }

  /** How many requests wait for a lease. */
  public int queued() {
    return queued;
  }

  /**
   * How many requests have been refused as {@linkplain NoUpstreamException#isOverload overload}.
   */
  public long shed() {
    return shed;
  }

  /** The wait before a hedge under the pool's own policy. Empty if it is off or still learning. */
  public Optional<Duration> hedgeDelay() {
    return hedgeDelayNanos == 0 ? Optional.empty() : Optional.of(Duration.ofNanos(hedgeDelayNanos));
  }

  /** How many hedges have been granted a lease. */
  public long hedgesSent() {
    return hedgesSent;
  }

  /** How many hedges were the first with a good response. */
  public long hedgesWon() {
    return hedgesWon;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d unanswered, %s, %d queued, %d shed; %d hedges sent, %d won",
        unanswered,
        limit.isPresent() ? "limit " + limit.getAsInt() : "no limit",
        queued,
        shed,
        hedgesSent,
        hedgesWon);
  }
}

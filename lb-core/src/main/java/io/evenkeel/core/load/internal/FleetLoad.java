package io.evenkeel.core.load.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.OptionalInt;
import java.util.function.LongSupplier;

/**
 * The load on a pool as a whole: how many requests await a response, whether the members are busy,
 * and the limit during overload. A request stops counting when its response begins, so downloads,
 * streams and tunnels take no place under the limit. Guarded by the pool's lock.
 */
public final class FleetLoad {
  /** What the pool needs to know. Each costs a little more per request than the one before. */
  public enum Use {
    NONE,
    /** Hedging needs to know whether the fleet is busy. */
    MEASURE,
    LIMIT
  }

  private static final long SHORTEST_PATIENCE_NANOS = MILLISECONDS.toNanos(20);

  private final BaseLatency base = new BaseLatency();
  private final OverloadDetector detector = new OverloadDetector(base);
  private final AdaptiveLimit limit = new AdaptiveLimit(base);
  private final Queueing queueing = new Queueing();
  private final Round round = new Round();
  private final LongSupplier clock;

  private Use use = Use.NONE;
  private int unanswered;
  private long lastEndedAt;

  public FleetLoad(LongSupplier clock) {
    this.clock = clock;
  }

  public Use use() {
    return use;
  }

  public void setUse(Use next) {
    if (use == Use.NONE) {
      round.restart(0, 0, clock.getAsLong());
    }
    if (next != Use.LIMIT) {
      limit.lift();
    }
    use = next;
  }

  public int unanswered() {
    return unanswered;
  }

  /** The limit that is in force, if any. */
  public OptionalInt limit() {
    if (isLimited()) {
      limit.expire(lastEndedAt, clock.getAsLong());
    }
    return isLimited() ? OptionalInt.of(limit.get()) : OptionalInt.empty();
  }

  private boolean isLimited() {
    return limit.get() != AdaptiveLimit.NONE;
  }

  /** Whether the limit leaves no place for a request. Ask only on behalf of one that wants it. */
  public boolean isFull() {
    if (!isLimited()) {
      return false;
    }
    long now = clock.getAsLong();
    limit.expire(lastEndedAt, now);
    if (unanswered < limit.get()) {
      return false;
    }
    limit.reached(now);
    return true;
  }

  /** How long a request may wait for a place: long enough for a burst to pass. */
  public long patienceNanos() {
    return Math.max(SHORTEST_PATIENCE_NANOS, (long) base.tolerated());
  }

  /** Whether more work would delay other requests. */
  public boolean isBusy() {
    return isOverloaded() || queueing.isEvident();
  }

  /** Whether work is piling up, or would be without the limit. */
  public boolean isOverloaded() {
    return isLimited() || detector.isSuspicious();
  }

  /** Counts a request, and returns how many are unanswered with it. */
  public int asked() {
    return ++unanswered;
  }

  /** A good response has begun. {@code open} is what {@link #asked} returned. */
  public void answered(int open, long nanos, double log, long now) {
    ended(now);
    if (use != Use.NONE) {
      queueing.add(open, log);
      sample(nanos, log, false, now);
    }
  }

  /** The caller has stopped waiting. That tells of the latency only if the wait was a long one. */
  public void abandoned(long nanos, long now) {
    ended(now);
    if (use != Use.NONE && base.isKnown() && nanos > base.nanos()) {
      sample(nanos, Norm.logOf(nanos), true, now);
    }
  }

  /** A request has ended in a way that says nothing of the fleet's latency. */
  public void ended(long now) {
    unanswered--;
    lastEndedAt = now;
  }

  private void sample(long nanos, double log, boolean abandoned, long now) {
    if (!round.add(nanos, log, abandoned, now)) {
      return;
    }
    if (isLimited()) {
      limit.steer(round, now);
    } else if (base.isKnown() && detector.isOverloadedAfter(round, unanswered, now)) {
      if (use == Use.LIMIT) {
        limit.impose(round, unanswered, now);
        detector.reset();
      }
    } else {
      base.learn(round, now);
    }
    // The requests that are open now were sent under the old limit, so they do not test the new.
    round.restart(Math.min(unanswered, limit.get()), isLimited() ? unanswered : 0, now);
  }
}

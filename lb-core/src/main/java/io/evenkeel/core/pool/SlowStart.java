package io.evenkeel.core.pool;

import io.evenkeel.core.health.internal.LazyTimers;
import io.evenkeel.core.upstream.MemberState;
import java.time.Duration;

/** Ramps up the effective weight of members that join or recover. Guarded by the pool's lock. */
final class SlowStart {
  private static final int STEPS = 20;

  private long windowNanos;
  private final LazyTimers timers;
  private final Selector selector;

  SlowStart(Duration window, LazyTimers timers, Selector selector) {
    this.windowNanos = window.toNanos();
    this.timers = timers;
    this.selector = selector;
  }

  /** Sets the length of slow start. Members that are ramping up use it from their next step. */
  void configure(Duration window) {
    windowNanos = window.toNanos();
  }

  /** Starts the member's ramp if it became available, and otherwise cancels it. */
  void stateChanged(PoolMember member) {
    if (member.state == MemberState.UNCHECKED) {
      return;
    }
    if (member.rampStep != null) {
      member.rampStep.cancel();
      member.rampStep = null;
    }
    // A pool's first members start at full weight, because no other member could take their
    // traffic.
    boolean ramps =
        member.state == MemberState.AVAILABLE && !member.initialMember && windowNanos > 0;
    member.initialMember = false;
    if (ramps) {
      step(member, timers.now());
    } else {
      member.ramp = 1;
    }
  }

  private void step(PoolMember member, long startedAt) {
    long elapsed = timers.now() - startedAt;
    long stepNanos = Math.max(1, windowNanos / STEPS);
    long steps = Math.min(STEPS, Math.max(1, elapsed / stepNanos));
    member.ramp = (double) steps / STEPS;
    member.rampStep =
        member.ramp == 1
            ? null
            : timers.after(stepNanos - elapsed % stepNanos, () -> step(member, startedAt));
    selector.refresh(member);
  }
}

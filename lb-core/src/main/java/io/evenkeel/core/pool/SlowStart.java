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

  /** Ramps under way take the new length at their next step. */
  void configure(Duration window) {
    windowNanos = window.toNanos();
  }

  /** Call when the member's state has changed. */
  void stateChanged(PoolMember member) {
    if (member.state == MemberState.UNCHECKED) {
      return;
    }
    if (member.rampStep != null) {
      member.rampStep.cancel();
      member.rampStep = null;
    }
    // A pool's first members have nobody to leave the traffic to.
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

package io.evenkeel.core.health.internal;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.upstream.Outcome;

/** What the breakers of one pool share. Guarded by the pool's lock. */
public final class Breakers {
  final Ejection settings;
  final Alarms alarms;
  int members;
  int ejected;

  public Breakers(Ejection settings, Alarms alarms) {
    this.settings = settings;
    this.alarms = alarms;
  }

  /** A breaker for a member that joins. It runs {@code onChange} after each change of phase. */
  public Breaker add(Runnable onChange) {
    members++;
    return new Breaker(this, onChange);
  }

  /** Forgets a member that leaves. Its open leases then count for nothing. */
  public void remove(Breaker breaker) {
    members--;
    breaker.retire();
  }

  /** A fault that a request can provoke anywhere must not empty the pool. */
  boolean mayEjectFor(Outcome fault) {
    return fault == Outcome.FAILURE || 2 * (ejected + 1) <= members;
  }
}

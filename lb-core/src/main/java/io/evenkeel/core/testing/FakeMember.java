package io.evenkeel.core.testing;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Report;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.core.upstream.internal.Reports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A member whose state a test sets by hand; see {@link BalancerFixture#add}. It starts available,
 * idle and unmeasured. Each change reaches the strategy's watchers, as it would in a pool. Not
 * thread-safe.
 */
public final class FakeMember implements Member {
  final List<Runnable> watchers = new ArrayList<>();

  private final Upstream upstream;
  private final VirtualTime time;
  private final Runnable onRead;
  private final Reports reports = new Reports();
  private int inFlight;
  private double effectiveWeight;
  private MemberState state;
  private long latencyNanos;
  private long measuredAt;
  private double slowness = 1;
  private double overdue = 1;
  private double excessFailureRate;

  FakeMember(Upstream upstream, VirtualTime time, Runnable onRead) {
    this.upstream = upstream;
    this.time = time;
    this.onRead = onRead;
    this.effectiveWeight = upstream.weight();
    this.state = upstream.weight() == 0 ? MemberState.DISABLED : MemberState.AVAILABLE;
  }

  /** Sets the number of open leases. */
  public FakeMember setInFlight(int inFlight) {
    this.inFlight = Checks.atLeast("the load", 0, inFlight);
    return changed();
  }

  /** Sets the effective weight, as slow start would: above 0, and at most the upstream's weight. */
  public FakeMember setEffectiveWeight(double weight) {
    if (!(weight > 0 && weight <= upstream.weight())) {
      throw new IllegalArgumentException(
          "the effective weight must be above 0 and at most " + upstream.weight());
    }
    effectiveWeight = weight;
    return changed();
  }

  /** Sets the state. The member is usable only while its state is {@link MemberState#AVAILABLE}. */
  public FakeMember setState(MemberState state) {
    this.state = requireNonNull(state);
    return changed();
  }

  /** Sets the latency, as measured now. */
  public FakeMember setLatency(Duration latency) {
    latencyNanos = Checks.positive("the latency", latency).toNanos();
    measuredAt = time.nanoTime();
    return this;
  }

  /** Sets {@link #slowness()}, which is at least 1. It does not fade. */
  public FakeMember setSlowness(double factor) {
    slowness = factor("the slowness", factor);
    return this;
  }

  /** Sets {@link #overdue()}, which is at least 1. It does not fade. */
  public FakeMember setOverdue(double factor) {
    overdue = factor("how overdue it is", factor);
    return this;
  }

  /** Sets {@link #excessFailureRate()}, from 0 to 1. It does not fade. */
  public FakeMember setExcessFailureRate(double rate) {
    excessFailureRate = Checks.fraction("the failure rate", rate);
    return this;
  }

  private static double factor(String what, double value) {
    if (!(value >= 1)) {
      throw new IllegalArgumentException(what + " must be at least 1, not " + value);
    }
    return value;
  }

  /** Sets a reported value, with the current time as the time of the report. */
  public <T> FakeMember setReport(Key<T> key, T value) {
    reports.put(key, value, time.nanoTime());
    return this;
  }

  private FakeMember changed() {
    watchers.forEach(Runnable::run);
    return this;
  }

  @Override
  public Upstream upstream() {
    return upstream;
  }

  @Override
  public int inFlight() {
    return inFlight;
  }

  @Override
  public double effectiveWeight() {
    return effectiveWeight;
  }

  @Override
  public long latencyNanos() {
    return latencyNanos;
  }

  @Override
  public long latencyAgeNanos() {
    return latencyNanos == 0 ? 0 : time.nanoTime() - measuredAt;
  }

  @Override
  public double slowness() {
    return slowness;
  }

  @Override
  public double overdue() {
    return overdue;
  }

  @Override
  public double excessFailureRate() {
    return excessFailureRate;
  }

  @Override
  public <T> Optional<Report<T>> report(Key<T> key) {
    return reports.get(key, time.nanoTime());
  }

  @Override
  public boolean isUsable() {
    onRead.run();
    return state == MemberState.AVAILABLE && effectiveWeight > 0;
  }

  @Override
  public MemberState state() {
    return state;
  }

  @Override
  public String reason() {
    return "set by the test";
  }

  @Override
  public String toString() {
    return upstream.toString();
  }
}

package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A member's state at one moment, with the reason why it may or may not be picked. Immutable. */
public final class MemberSnapshot {
  private final Upstream upstream;
  private final MemberState state;
  private final int inFlight;
  private final double effectiveWeight;
  private final long latencyNanos;
  private final long responseNanos;
  private final @Nullable Duration nextTrial;
  private final long completed;
  private final long faults;
  private final boolean usable;
  private final String explanation;
  private final List<String> concerns;

  MemberSnapshot(PoolMember member) {
    upstream = member.upstream();
    state = member.state();
    inFlight = member.inFlight();
    effectiveWeight = member.effectiveWeight();
    latencyNanos = member.latencyNanos();
    responseNanos = (long) member.responseNanos;
    nextTrial = state == MemberState.EJECTED ? requireNonNull(member.breaker).timeToTrial() : null;
    completed = member.completed;
    faults = member.faults;
    usable = member.isUsable();
    concerns = state == MemberState.AVAILABLE ? concernsAbout(member) : List.of();
    explanation = explain(member);
  }

  private static List<String> concernsAbout(Member member) {
    List<String> found = new ArrayList<>();
    double slowness = member.slowness();
    double overdue = member.overdue();
    long failing = Math.round(100 * member.excessFailureRate());
    if (slowness >= 1.2) {
      found.add(
          String.format(
              Locale.ROOT, "at least %.1f times as slow as is usual in its pool", slowness));
    }
    if (overdue >= 2) {
      found.add(String.format(Locale.ROOT, "silent for %.0f times as long as is usual", overdue));
    }
    if (failing > 0) {
      found.add("fails at least " + failing + "% more of its requests than its peers");
    }
    member
        .report(LoadReport.KEY)
        .filter(report -> report.age().toSeconds() < 10)
        .map(report -> report.value().utilization().orElse(0))
        .filter(utilization -> utilization >= 0.8)
        .ifPresent(it -> found.add("reports a utilization of " + Math.round(100 * it) + "%"));
    return List.copyOf(found);
  }

  private static String explain(PoolMember member) {
    String stateAndReason = member.state + " (" + member.reason + ")";
    if (!member.isUsable()) {
      return member.availability == Availability.FULL ? "at max-in-flight" : stateAndReason;
    }
    if (member.state == MemberState.AVAILABLE) {
      return member.ramp < 1
          ? "in slow start, at " + Math.round(100 * member.ramp) + "%"
          : stateAndReason;
    }
    return stateAndReason
        + (member.tier == Tier.TRUSTED ? ", and due for its trial" : ", but no other can serve");
  }

  /** See {@link Member#upstream()}. */
  public Upstream upstream() {
    return upstream;
  }

  /** See {@link Member#state()}. */
  public MemberState state() {
    return state;
  }

  /** See {@link Member#inFlight()}. */
  public int inFlight() {
    return inFlight;
  }

  /** See {@link Member#effectiveWeight()}. */
  public double effectiveWeight() {
    return effectiveWeight;
  }

  /** See {@link Member#latencyNanos()}; empty before the first measurement. */
  public Optional<Duration> latency() {
    return latencyNanos == 0 ? Optional.empty() : Optional.of(Duration.ofNanos(latencyNanos));
  }

  /**
   * The average time to a good response, over about the last 32; empty before the first. Failures
   * add nothing to it.
   */
  public Optional<Duration> responseTime() {
    return responseNanos == 0 ? Optional.empty() : Optional.of(Duration.ofNanos(responseNanos));
  }

  /** How long an ejected member has to wait for its trial request; empty for any other. */
  public Optional<Duration> nextTrial() {
    return Optional.ofNullable(nextTrial);
  }

  /** How many leases on the member have ended. */
  public long completed() {
    return completed;
  }

  /** How many of the completed leases ended in a fault. */
  public long faults() {
    return faults;
  }

  /**
   * Whether the strategy may pick the member. A strategy may still prefer others, as when this
   * member is a backup.
   */
  public boolean isUsable() {
    return usable;
  }

  /** Why the member is or is not usable, in words for an operator. */
  public String explanation() {
    return explanation;
  }

  /**
   * What the pool has lately seen against the member, in words for an operator. These are the
   * reasons for which the adaptive strategy sends it less. Empty for a healthy member, and for one
   * that is not available.
   */
  public List<String> concerns() {
    return concerns;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s: %d in flight, weight %.2f, latency %s; %s be picked: %s%s",
        upstream,
        inFlight,
        effectiveWeight,
        latencyNanos == 0 ? "unknown" : String.format(Locale.ROOT, "%.1f ms", latencyNanos / 1e6),
        usable ? "may" : "may not",
        explanation,
        concerns.isEmpty() ? "" : "; " + String.join("; ", concerns));
  }
}

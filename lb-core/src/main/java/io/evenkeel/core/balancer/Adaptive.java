package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies each member's load by what is known against it, and picks the lowest product.
 *
 * <p>It asks least-connections first, whose choice cannot be beaten if nothing is known against it.
 * Otherwise a few members are drawn to compete. The draw keeps the cost of a pick independent of
 * the pool's size, and keeps many balancers from all choosing the one member that looks best.
 */
final class Adaptive implements Balancer {
  private static final int CANDIDATES = 8;

  /** A member that fails 1% more than its peers counts as three times as loaded. */
  private static final double FAILURE_COST = 200;

  /** Past this much more load on its peers, even a failing member is the better choice. */
  private static final double HIGHEST_FAILURE_FACTOR = 16;

  @Override
  public Picker newPicker(Roster roster) {
    return new AdaptivePicker(roster);
  }

  @Override
  public String toString() {
    return "adaptive";
  }

  private static final class AdaptivePicker implements Picker {
    private final Picker leastLoaded;
    private final WeightedDraw draw;
    private final ReportedLoads reports = new ReportedLoads();
    private final double meanWeight;

    AdaptivePicker(Roster roster) {
      leastLoaded = new LeastConnections().newPicker(roster);
      draw = new WeightedDraw(roster);
      meanWeight =
          roster.members().stream().mapToInt(it -> it.upstream().weight()).average().orElse(1);
    }

    @Override
    public @Nullable Member pick(Pick pick) {
      Member best = leastLoaded.pick(pick);
      if (best == null) {
        return null;
      }
      double leastLoad = load(best);
      double lowest = cost(best);
      for (int drawn = 0; drawn < CANDIDATES && lowest > leastLoad; drawn++) {
        Member member = draw.next(pick);
        if (member == null) {
          break;
        }
        // A member in slow start is often idle, and would win far more than its share.
        if (load(member) < lowest && (drawn == 0 || !isStarting(member) || isStarting(best))) {
          double cost = cost(member);
          best = cost < lowest ? member : best;
          lowest = Math.min(cost, lowest);
        }
      }
      draw.putBack();
      return best;
    }

    /** With the request being placed, so that an idle member's penalty counts too. */
    private double load(Member member) {
      return 1 + member.inFlight() * meanWeight / member.effectiveWeight();
    }

    private static boolean isStarting(Member member) {
      return member.effectiveWeight() < member.upstream().weight();
    }

    private double cost(Member member) {
      double slowness = member.slowness();
      // The first few requests at a quick member wait for nothing, whereas a slow member delays
      // even
      // its first. So a slow one counts as having more load than it has.
      double load = load(member) + slowness * slowness - 1;
      double failing = 1 + FAILURE_COST * member.excessFailureRate();
      return load
          * Math.max(slowness, member.overdue())
          * Math.min(failing, HIGHEST_FAILURE_FACTOR)
          * reports.penalty(member);
    }
  }
}

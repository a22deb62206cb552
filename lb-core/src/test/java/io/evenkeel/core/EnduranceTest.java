package io.evenkeel.core;

import static io.evenkeel.core.Pools.up;
import static java.time.Duration.ofDays;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Picker;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.internal.Admission;
import io.evenkeel.core.health.internal.Breaker;
import io.evenkeel.core.health.internal.Breakers;
import io.evenkeel.core.health.internal.LazyTimers;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Drives the counters of picks and results past the range of an int. Each component is driven
 * directly, because that many whole leases would take several times as long.
 */
@EnabledIfSystemProperty(
    named = "endurance",
    matches = "true",
    disabledReason = "runs with -Dendurance")
@Timeout(value = 1, unit = HOURS)
class EnduranceTest {
  private static final long MANY = (1L << 31) + 1000;

  private final Breakers breakers =
      new Breakers(Ejection.builder().window(ofDays(1)).build(), new LazyTimers(() -> 0));

  /**
   * Rotation, which least-connections also uses, is the only picker that accumulates state across
   * picks.
   */
  @Test
  void sharesStayExactAndAMemberThatWasOutThroughoutReturnsToItsOwn() {
    long[] heavyPicks = {-1};
    Balancer manyAtFirst =
        roster -> {
          Picker picker = Balancer.roundRobin().newPicker(roster);
          Member heavy = roster.members().get(0);
          return pick -> {
            if (heavyPicks[0] < 0) {
              long count = 0;
              for (long made = 0; made < MANY; made++) {
                count += heavy.equals(picker.pick(pick)) ? 1 : 0;
              }
              heavyPicks[0] = count;
            }
            return picker.pick(pick);
          };
        };
    UpstreamPool pool = Pools.pool(new VirtualTime(), "a=3 b c=2").balancer(manyAtFirst).build();
    pool.drain(up("c"));
    pool.tryAcquire().orElseThrow().close();
    assertThat(heavyPicks[0]).isEqualTo(MANY / 4 * 3);

    pool.restore(up("c"));
    assertThat(Pools.tally(pool, 6000).get("c")).isBetween(1999, 2001);
  }

  @Test
  void aLongWindowStillShowsWhoFailsMoreThanItsPeers() {
    Breaker well = breakers.add(() -> {});
    Breaker failing = breakers.add(() -> {});
    end(well, Outcome.SUCCESS, MANY);
    end(failing, Outcome.ERROR, 19);
    assertThat(failing.comparison(0)).isNull();
    end(failing, Outcome.ERROR, 1);
    assertThat(failing.comparison(0)).isNotNull();
  }

  @Test
  void aLongRunOfFaultsThatMayNotEjectIsStillARun() {
    Breaker failing = breakers.add(() -> {});
    end(failing, Outcome.UNAVAILABLE, MANY);
    breakers.add(() -> {});
    end(failing, Outcome.UNAVAILABLE, 1);
    assertThat(failing.comparison(0)).isNotNull();
  }

  private static final class Request extends Admission {
    Request(Breaker breaker) {
      super(breaker, null, 0);
    }

    void end(Outcome outcome) {
      onCompleted(outcome, 0);
    }
  }

  private static void end(Breaker breaker, Outcome outcome, long times) {
    for (long ended = 0; ended < times; ended++) {
      new Request(breaker).end(outcome);
    }
  }
}

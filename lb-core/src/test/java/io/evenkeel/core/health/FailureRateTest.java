package io.evenkeel.core.health;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.tally;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureRateTest {
  private final VirtualTime time = new VirtualTime();
  private final SplittableRandom random = new SplittableRandom(3);
  private final Set<String> ejected = new TreeSet<>();
  private final UpstreamPool pool =
      pool(time, "a b c d")
          .listener(
              event -> {
                if (event.state() == MemberState.EJECTED) {
                  ejected.add(name(event.member().upstream()));
                }
              })
          .build();

  private void traffic(int requests, ToDoubleFunction<String> errorRate) {
    for (int request = 0; request < requests; request++) {
      Lease lease = pool.tryAcquire().orElseThrow();
      time.advance(ofMillis(50));
      lease.complete(
          random.nextDouble() < errorRate.applyAsDouble(name(lease))
              ? Outcome.ERROR
              : Outcome.SUCCESS);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.5, 0.9, 1})
  void whatBreaksEveryMemberAlikeEjectsNone(double rate) {
    traffic(20_000, name -> rate);
    assertThat(ejected).isEmpty();
  }

  @Test
  void oldSuccessesSlideOutOfTheWindowAndATrialMustSucceed() {
    traffic(10_000, name -> 0);
    traffic(600, name -> name.equals("a") ? 0.7 : 0.1);
    traffic(600, name -> name.equals("a") ? 0.7 : 0.1);
    assertThat(ejected).containsExactly("a");
    traffic(1200, name -> name.equals("a") ? 1 : 0);
    assertThat(member(pool, "a").reason()).contains("trial request ended with an error response");
    traffic(3000, name -> 0);
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void ratesEjectAtMostHalf() {
    for (String failing : List.of("a", "ab", "abc")) {
      traffic(1500, name -> failing.contains(name) ? 1 : 0);
    }
    assertThat(ejected).containsExactly("a", "b");
  }

  @Test
  void aMemberThatAnswers500ToEverythingIsComparedFromTheMinimumVolume() {
    traffic(4 * 45, name -> name.equals("a") ? 1 : 0);
    assertThat(ejected).containsExactly("a");
    assertThat(pool.explain().get(0).completed()).isBetween(21L, 35L);
  }

  @Test
  void aMemberThatServesSomeStaysOutForTheWholeDuration() {
    traffic(600, name -> name.equals("a") ? 0.6 : 0);
    assertThat(member(pool, "a").reason()).endsWith("like them; out for 30s");
  }

  @Test
  void anExcessOfOneTurnsItOff() {
    pool.reconfigure(pool.toBuilder().ejection(Ejection.builder().excessFailureRate(1).build()));
    traffic(1000, name -> name.equals("a") ? 1 : 0);
    assertThat(ejected).isEmpty();
  }

  /** A suspect loses half of the requests that the strategy gives it. */
  private boolean isSuspect(String name) {
    return tally(pool, 400).get(name) < 85;
  }

  @ParameterizedTest
  @CsvSource({"40, false", "60, true"})
  void aDifferenceThatChanceExplainsRaisesNoSuspicion(int goodResultsOfPeers, boolean suspect) {
    // 10 faults in 20 against 40 successes of peers have a standard error of 0.102, and against 60
    // one of 0.085. Three standard errors plus the allowed excess give thresholds of 0.506 and
    // 0.456.
    pool.reconfigure(pool.toBuilder().ejection(Ejection.builder().excessFailureRate(0.2).build()));
    end(pool, "b", Outcome.SUCCESS, goodResultsOfPeers);
    end(pool, "a", Outcome.SUCCESS, 10);
    end(pool, "a", Outcome.ERROR, 10);
    assertThat(isSuspect("a")).isEqualTo(suspect);
  }

  @Test
  void failuresAreForgottenAfterTheWindow() {
    end(pool, "a", Outcome.ERROR, 19);
    time.advance(ofSeconds(30));
    end(pool, "b", Outcome.SUCCESS, 100);
    end(pool, "a", Outcome.SUCCESS, 1);
    end(pool, "a", Outcome.ERROR, 18);
    assertThat(isSuspect("a")).isFalse();
    time.advance(ofSeconds(29));
    end(pool, "a", Outcome.ERROR, 1);
    assertThat(isSuspect("a")).isTrue();
  }
}

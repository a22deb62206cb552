package io.evenkeel.core.health;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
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

  @Test
  void aMemberThatAnswers500ToEverythingGoesAtTheMinimumVolume() {
    traffic(4 * 19, name -> name.equals("a") ? 1 : 0);
    assertThat(ejected).isEmpty();
    traffic(4, name -> name.equals("a") ? 1 : 0);
    assertThat(ejected).containsExactly("a");
    assertThat(member(pool, "a").reason()).contains("20 of 20 requests");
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
    assertThat(ejected).containsExactly("a");
    traffic(1200, name -> name.equals("a") ? 1 : 0);
    assertThat(member(pool, "a").reason()).contains("trial request ended in error");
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

  @ParameterizedTest
  @CsvSource({"40, false", "60, true"})
  void aDifferenceThatChanceExplainsEjectsNobody(int goodResultsOfPeers, boolean ejects) {
    // 10 faults in 20 against 40 successes of peers have a standard error of 0.102, and against 60
    // one of 0.085. Three standard errors plus the allowed excess give thresholds of 0.506 and
    // 0.456.
    pool.reconfigure(pool.toBuilder().ejection(Ejection.builder().excessFailureRate(0.2).build()));
    end(pool, "b", Outcome.SUCCESS, goodResultsOfPeers);
    end(pool, "a", Outcome.SUCCESS, 10);
    end(pool, "a", Outcome.ERROR, 10);
    assertThat(ejected.contains("a")).isEqualTo(ejects);
  }

  @Test
  void failuresAreForgottenAfterTheWindow() {
    end(pool, "a", Outcome.ERROR, 19);
    time.advance(ofSeconds(30));
    end(pool, "b", Outcome.SUCCESS, 100);
    end(pool, "a", Outcome.ERROR, 19);
    assertThat(ejected).isEmpty();

    time.advance(ofSeconds(29));
    end(pool, "a", Outcome.ERROR, 1);
    assertThat(member(pool, "a").reason()).startsWith("failed 20 of 20 requests");
  }

  /**
   * Against 100 successes of peers, 16 faults in 36 exceed 0.25 plus three standard errors, and 15
   * in 35 do not.
   */
  @Test
  void theMarginForChanceIsThreeStandardErrors() {
    UpstreamPool pair = pool(new VirtualTime(), "a b").build();
    end(pair, "b", Outcome.SUCCESS, 100);
    end(pair, "a", Outcome.SUCCESS, 20);
    end(pair, "a", Outcome.ERROR, 15);
    assertThat(member(pair, "a").state()).isEqualTo(MemberState.AVAILABLE);
    end(pair, "a", Outcome.ERROR, 1);
    assertThat(member(pair, "a").state()).isEqualTo(MemberState.EJECTED);
  }
}

package io.evenkeel.core.internal;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ChecksTest {
  private static void assertRefused(Runnable check, String message) {
    assertThatIllegalArgumentException().isThrownBy(check::run).withMessage(message);
  }

  @Test
  void aDurationMayLastTenYears() {
    Duration longest = ofDays(3650);
    assertThat(Checks.positive("timeout", longest)).isEqualTo(longest);
    assertRefused(
        () -> Checks.positive("timeout", longest.plusNanos(1)),
        "timeout must not be longer than ten years");
  }

  @Test
  void zeroIsNotNegativeButNeitherIsItPositive() {
    assertThat(Checks.notNegative("delay", Duration.ZERO)).isZero();
    assertRefused(() -> Checks.notNegative("delay", ofNanos(-1)), "delay must not be negative");
    assertRefused(() -> Checks.positive("delay", Duration.ZERO), "delay must be longer than zero");
  }

  @Test
  void aFractionIncludesBothItsEnds() {
    assertThat(Checks.fraction("jitter", 0)).isZero();
    assertThat(Checks.fraction("jitter", 1)).isOne();
    assertRefused(() -> Checks.fraction("jitter", 1.5), "jitter must be from 0 to 1, not 1.5");
    assertRefused(
        () -> Checks.fraction("jitter", Double.NaN), "jitter must be from 0 to 1, not NaN");
  }

  @Test
  void aRefusalNamesTheSetting() {
    assertRefused(() -> Checks.atLeast("rise", 1, 0), "rise must be at least 1, not 0");
    assertRefused(() -> Checks.notBlank("the zone", " "), "the zone must not be empty");
  }
}

package io.evenkeel.core.testing;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import org.junit.jupiter.api.Test;

/** Checks that virtual time follows the contract of a scheduled executor. */
class VirtualTimeTest {
  private final VirtualTime time = new VirtualTime();
  private final List<String> log = new ArrayList<>();

  private Runnable note(String text) {
    return () -> log.add(text);
  }

  @Test
  void tasksThatAreDueTogetherRunInTheOrderOfTheirSubmission() {
    time.execute(note("first"));
    time.schedule(note("late"), -1, SECONDS);
    time.execute(() -> time.execute(note("added")));
    time.execute(note("last"));
    time.runDue();
    assertThat(log).containsExactly("first", "late", "last", "added");
    assertThat(time.nanoTime()).isZero();
  }

  @Test
  void aFutureTellsItsDelayAndThenItsResult() throws Exception {
    time.advance(ofSeconds(1));
    ScheduledFuture<String> soon = time.schedule(() -> "done", 3, SECONDS);
    ScheduledFuture<?> later = time.schedule(note("later"), 4, SECONDS);
    time.advance(ofSeconds(1));
    assertThat(soon.getDelay(MILLISECONDS)).isEqualTo(2000);
    assertThat(soon.compareTo(later)).isNegative();
    assertThat(time.pendingTasks()).isEqualTo(2);

    time.advance(ofSeconds(2));
    assertThat(soon.get(0, SECONDS)).isEqualTo("done");
    assertThat(soon.cancel(false)).isFalse();
    assertThat(later.cancel(false)).isTrue();
  }

  @Test
  void theLongestDelayDoesNotWrapIntoThePast() {
    time.advance(ofSeconds(1));
    time.schedule(note("never"), Long.MAX_VALUE, SECONDS);
    time.advance(ofDays(3650));
    assertThat(log).isEmpty();
  }

  @Test
  void aRepeatingTaskEndsWithItsFirstFailure() {
    Future<?> ticking =
        time.scheduleWithFixedDelay(
            () -> {
              log.add("tick");
              if (log.size() == 2) {
                throw new IllegalStateException("boom");
              }
            },
            1,
            1,
            SECONDS);
    time.advance(ofSeconds(10));
    assertThat(log).hasSize(2);
    assertThatThrownBy(() -> ticking.get(0, SECONDS)).hasRootCauseMessage("boom");
  }

  @Test
  void afterAShutdownWhatWaitsRunsOnceAndNothingNewIsTaken() {
    time.scheduleAtFixedRate(note("tick"), 1, 1, SECONDS);
    assertThat(time.isShutdown()).isFalse();
    time.shutdown();
    assertThat(time.isShutdown()).isTrue();
    assertThat(time.awaitTermination(1, SECONDS)).isFalse();
    assertThatExceptionOfType(RejectedExecutionException.class)
        .isThrownBy(() -> time.execute(note("refused")));

    time.advance(ofSeconds(10));
    assertThat(log).containsExactly("tick");
    assertThat(time.isTerminated()).isTrue();
  }

  @Test
  void awaitingTerminationRunsWhatIsDue() {
    assertThat(time.isTerminated()).isFalse();
    time.execute(note("due"));
    time.shutdown();
    assertThat(time.awaitTermination(0, SECONDS)).isTrue();
    assertThat(log).containsExactly("due");
  }

  @Test
  void shuttingDownNowHandsBackWhatHasNotRun() {
    time.execute(note("dropped"));
    assertThat(time.shutdownNow()).hasSize(1);
    assertThat(time.isTerminated()).isTrue();
    assertThat(log).isEmpty();
  }

  @Test
  void aTaskThatTakesTimeDoesNotSetTheClockBack() {
    time.execute(() -> time.advance(ofSeconds(5)));
    time.advance(ofSeconds(1));
    assertThat(time.nanoTime()).isEqualTo(SECONDS.toNanos(5));
  }
}

package io.evenkeel.netty.internal.memory;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.memory.MemoryBudget;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which holders are aborted, in virtual time. */
class LedgerTest {
  private static final int KIB = 1024;

  private final EmbeddedChannel loop = new EmbeddedChannel();
  private final Budget budget = (Budget) MemoryBudget.of(1024 * KIB);
  private final Ledger ledger = budget.retainLedger(loop.eventLoop());
  private final List<String> aborted = new ArrayList<>();

  @BeforeEach
  void stopTheClock() {
    loop.freezeTime();
  }

  private Account holding(String name, int kib) {
    Account account = new Account(ledger, () -> aborted.add(name), Account.QUEUE_FLOOR);
    account.set((long) kib * KIB);
    return account;
  }

  private void pass(int millis) {
    for (int left = millis; left > 0; left -= 50) {
      loop.advanceTimeBy(50, MILLISECONDS);
      loop.runPendingTasks();
    }
  }

  @Test
  void nothingIsAbortedBelowThreeQuarters() {
    holding("large", 760);
    pass(60_000);
    assertThat(aborted).isEmpty();
  }

  @Test
  void theWorstByBytesTimesStallGoesFirstAndOnlyAsManyAsNeeded() {
    holding("small and oldest", 10);
    pass(2000);
    holding("large and old", 200);
    pass(5000);
    holding("largest and recent", 300);
    pass(2000);
    holding("new", 280);
    pass(5000);
    assertThat(aborted).containsExactly("large and old");
    assertThat(budget.used()).isEqualTo(590 * KIB);
  }

  @Test
  void aHolderThatMovesIsSparedUntilItStops() {
    Account moving = holding("moving", 900);
    for (int step = 0; step < 20; step++) {
      pass(500);
      moving.moved();
    }
    assertThat(aborted).isEmpty();
    pass(1200);
    assertThat(aborted).containsExactly("moving");
  }

  @Test
  void progressThatOnlyTheKernelSeesCounts() {
    Account.Holder slowReader =
        new Account.Holder() {
          @Override
          public long nanosSinceProgress() {
            return MILLISECONDS.toNanos(300);
          }

          @Override
          public void onOutOfMemory() {
            aborted.add("slow reader");
          }
        };
    new Account(ledger, slowReader, Account.QUEUE_FLOOR).set(800 * KIB);
    holding("stalled", 20);
    pass(10_000);
    assertThat(aborted).containsExactly("stalled");
  }

  @Test
  void pastTheLimitLargeHoldersGoAtOnceAndSmallOnesStay() {
    holding("small", 12);
    holding("large", 100);
    budget.publish(2048 * KIB);
    ledger.freeIfExhausted();
    ledger.freeIfExhausted();
    pass(500);
    assertThat(aborted).containsExactly("large");
  }

  @Test
  void aLookThatFreesNothingIsNotRepeatedAfterEveryRead() {
    AtomicInteger looks = new AtomicInteger();
    Account.Holder small =
        new Account.Holder() {
          @Override
          public void trim() {
            looks.incrementAndGet();
          }

          @Override
          public void onOutOfMemory() {}
        };
    new Account(ledger, small, Account.QUEUE_FLOOR).set(4 * KIB);
    budget.publish(2048 * KIB);
    for (int read = 0; read < 100; read++) {
      ledger.freeIfExhausted();
    }
    assertThat(looks).hasValue(1);
    holding("large", 100);
    ledger.freeIfExhausted();
    assertThat(aborted).containsExactly("large");
  }

  @Test
  void anAbortedHolderIsChargedUntilTheLoopRunsItsTasksAndIsNotMadeUpForTwice() {
    holding("larger", 600);
    holding("smaller", 500);
    ledger.freeIfExhausted();
    holding("late", 100);
    ledger.freeIfExhausted();
    assertThat(aborted).containsExactly("larger");
    assertThat(budget.used()).isEqualTo(1200 * KIB);
    loop.runPendingTasks();
    assertThat(budget.used()).isEqualTo(600 * KIB);
  }

  @Test
  void aLedgerWithoutChannelsIsDroppedAndStillCounts() {
    Account late = holding("late", 1);
    ledger.release();
    assertThat(budget.used()).isEqualTo(KIB);
    assertThat(budget.retainLedger(loop.eventLoop())).isNotSameAs(ledger);
    late.close();
    assertThat(budget.used()).isZero();
  }
}

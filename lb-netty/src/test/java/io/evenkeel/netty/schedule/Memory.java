package io.evenkeel.netty.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.internal.memory.Account;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.memory.Pressure;
import io.evenkeel.netty.memory.MemoryBudget;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.List;

/**
 * A run's memory budget. If the plan asks for pressure, this moves it up and down at random moments
 * with ballast, which stands for the rest of a busy proxy's work.
 */
final class Memory implements Actor {
  private static final long MIB = 1 << 20;

  /** Shares of the limit, in percent. Mild ones leave room for all that a run can hold. */
  private static final List<Integer> MILD = List.of(0, 0, 40, 45, 50, 55, 55);

  private static final List<Integer> SEVERE = List.of(0, 0, 40, 50, 55, 75, 80, 90, 100, 110);

  final MemoryBudget budget;

  private final Run run;
  private final Dice dice;
  private final Budget internals;
  private VirtualSocket ballastSocket;
  private Account ballast;
  private int movesLeft;
  private int longestGap;
  private int nextMove;

  Memory(Run run) {
    this.run = run;
    dice = run.dice;
    budget = MemoryBudget.of(drawLimit());
    internals = (Budget) budget;
    if (run.plan.shortage != Plan.Shortage.NONE) {
      openBallast();
      movesLeft = dice.between(2, 30);
      longestGap = dice.pick(List.of(5, 20, 80));
    }
  }

  private long drawLimit() {
    boolean severe = run.plan.shortage == Plan.Shortage.SEVERE;
    return MIB * dice.pick(severe ? List.of(1, 2, 128) : List.of(128, 160));
  }

  /**
   * Only a channel can open an event loop's ledger, so the ballast gets one that never connects.
   */
  private void openBallast() {
    ballastSocket = new VirtualSocket(run, "the ballast's socket", false);
    run.loop.register(ballastSocket);
    var ctx = ballastSocket.pipeline().addLast(new ChannelInboundHandlerAdapter()).firstContext();
    ChannelAccount channel = ChannelAccount.claim(ctx, internals, () -> {});
    ballast = new Account(channel.ledger(), () -> {}, Integer.MAX_VALUE);
  }

  @Override
  public void offer(List<Runnable> steps) {
    if (movesLeft == 0 || !run.isBusy()) {
      return;
    }
    if (run.step < nextMove) {
      run.wakeBy(nextMove);
    } else {
      steps.add(this::move);
    }
  }

  private void move() {
    movesLeft--;
    nextMove = run.step + dice.between(0, longestGap);
    switch (dice.between(0, 5)) {
      case 0 -> resize();
      case 1, 2 -> letTimePass();
      default -> load();
    }
    for (Pressure level : Pressure.values()) {
      if (internals.isAt(level)) {
        run.saw("pressure at " + level);
      }
    }
  }

  /** Sweeps come every 100 ms. A stall, and the pause before a window grows, take a second. */
  private void letTimePass() {
    boolean second = internals.isAt(Pressure.ABORT_STALLED) || dice.oneIn(4);
    run.creep(MILLISECONDS.toNanos(second ? 1100 : 100));
  }

  private void resize() {
    long limit = drawLimit();
    if (run.plan.shortage == Plan.Shortage.MILD && ballast.held() > limit * 60 / 100) {
      return;
    }
    run.note("the budget", "is resized to " + limit);
    budget.resize(limit);
  }

  /** Ballast that stops just short of a level lets the run's own traffic cross it both ways. */
  private void load() {
    int percent = dice.pick(run.plan.shortage == Plan.Shortage.MILD ? MILD : SEVERE);
    long room = dice.oneIn(3) ? dice.between(0, 20_000) : 0;
    run.note("the ballast", "takes " + percent + "% less " + room);
    ballast.set(Math.max(0, budget.limit() * percent / 100 - room));
  }

  /**
   * Whether the budget has aborted or refused anything, which may have cost any call its answer.
   */
  boolean hasShed() {
    return internals.aborted() + internals.refused() > 0;
  }

  /** Once every connection has closed. */
  void checkOutcome() {
    if (ballast != null) {
      ballast.close();
      ballastSocket.close();
    }
    assertThat(budget.used()).as("bytes still charged").isZero();
    if (run.plan.shortage != Plan.Shortage.SEVERE) {
      assertThat(hasShed()).as("work was shed below ABORT_STALLED").isFalse();
    }
  }
}

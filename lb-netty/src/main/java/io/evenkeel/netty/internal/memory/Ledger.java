package io.evenkeel.netty.internal.memory;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.IntrusiveList;
import io.netty.util.concurrent.EventExecutor;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One event loop's part of a budget. It adds up that loop's accounts, and under pressure frees the
 * loop's share of the excess. Confined to the loop, except where a method says otherwise.
 */
public final class Ledger {
  private static final int LARGEST_READ = 64 * 1024;
  private static final int SMALL_READ = 4 * 1024;
  private static final long LARGEST_UNPUBLISHED = 256 * 1024;

  private static final long SWEEP_PERIOD = MILLISECONDS.toNanos(100);
  private static final long SHORTEST_STALL = SECONDS.toNanos(1);

  /** A holder of less than this is never aborted while it moves: it may be a small request. */
  private static final long LARGE_HOLDING = 16 * 1024;

  /**
   * Aborting goes on to this many percent below a level, so that it need not start again at once.
   */
  private static final int MARGIN = 5;

  final Budget budget;
  private final EventExecutor loop;
  private final Deadline nextSweep;

  /** The accounts that hold enough to be worth aborting. */
  private final IntrusiveList<Account> candidates = new IntrusiveList<>();

  /** Other threads read it for meters. Opaque access spares the loop a memory barrier. */
  private final AtomicLong unpublished = new AtomicLong();

  private long total;

  /** The part of the total whose holders have ended, and that a queued task will release. */
  private long lingering;

  private int channels;
  private boolean aborting;

  /**
   * The total at which to look for victims again between sweeps, if the last look found too few.
   */
  private long nextLookAt;

  Ledger(Budget budget, EventExecutor loop) {
    this.budget = budget;
    this.loop = loop;
    this.nextSweep = new Deadline(loop, this::sweep);
  }

  public Budget budget() {
    return budget;
  }

  public boolean isAt(Pressure level) {
    return budget.isAt(level);
  }

  /** The most that one read may take from a socket. */
  public int readSize() {
    return isAt(Pressure.SMALL_READS)
        ? SMALL_READ
        : (int) Math.min(LARGEST_READ, budget.limit() / 64);
  }

  /** How much may wait in one queue before whatever fills it is paused. */
  public int queueLimit() {
    return isAt(Pressure.SMALL_READS) ? SMALL_READ : HeldBytes.LIMIT;
  }

  long now() {
    return loop.ticker().nanoTime();
  }

  // Counting.

  void retain() {
    channels++;
  }

  /** A ledger without channels is dropped, so that a budget never keeps an event loop alive. */
  void release() {
    if (--channels == 0) {
      charge(0);
      budget.forget(loop);
    }
  }

  void charge(long change) {
    total += change;
    long pending = unpublished.getPlain() + change;
    if (channels > 0 && Math.abs(pending) < Math.min(LARGEST_UNPUBLISHED, budget.limit() / 512)) {
      unpublished.setOpaque(pending);
    } else {
      unpublished.setOpaque(0);
      budget.publish(pending);
    }
  }

  /**
   * Keeps charging for a holder that has ended, until the loop runs its tasks. Netty releases a
   * closed channel's input only then, and may read from thousands of other sockets first.
   */
  void chargeUntilTasksRun(long bytes) {
    if (bytes == 0 || loop.isShuttingDown()) {
      return;
    }
    if (lingering == 0) {
      loop.execute(
          () -> {
            charge(-lingering);
            lingering = 0;
          });
    }
    lingering += bytes;
    charge(bytes);
  }

  /** Whether one socket's batch of reads has grown to more than the budget has room for. */
  boolean isTooMuchAtOnce(long bytes) {
    return bytes > 2 * SMALL_READ && budget.excessOver(Pressure.EXHAUSTED.percent) + bytes > 0;
  }

  /** Any thread may call this. */
  long unpublished() {
    return unpublished.getOpaque();
  }

  void addCandidate(Account account) {
    candidates.add(account);
    scheduleSweep();
  }

  void removeCandidate(Account account) {
    candidates.remove(account);
    if (candidates.isEmpty()) {
      nextSweep.clear();
    }
  }

  // Freeing.

  /** Tells the loop that the pressure may have risen. Any thread may call this. */
  void wake() {
    try {
      loop.execute(this::scheduleSweep);
    } catch (RejectedExecutionException loopEnded) {
      budget.forget(loop);
    }
  }

  private void scheduleSweep() {
    if (!nextSweep.isSet() && !candidates.isEmpty() && isAt(Pressure.NO_REPLAY)) {
      nextSweep.expireIn(SWEEP_PERIOD);
    }
  }

  private void sweep() {
    if (isAt(Pressure.NO_REPLAY)) {
      free(Pressure.ABORT_STALLED);
      nextLookAt = 0;
      freeIfExhausted();
      scheduleSweep();
    }
  }

  /** Call after reading, because one turn of the loop can read far more than a sweep expects. */
  void freeIfExhausted() {
    if (!isAt(Pressure.EXHAUSTED)) {
      nextLookAt = 0;
    } else if (total >= nextLookAt) {
      free(Pressure.EXHAUSTED);
      // Each look costs as much as there are candidates, so one after every read would be
      // quadratic.
      nextLookAt = total + budget.limit() / 64;
    }
  }

  /** Takes back what can be spared, and then aborts holders if the pressure is still this high. */
  private void free(Pressure level) {
    if (aborting) {
      return;
    }
    aborting = true;
    try {
      candidates.toList().forEach(Account::trim);
      if (isAt(level)) {
        abortWorst(level);
      }
    } finally {
      aborting = false;
    }
  }

  private void abortWorst(Pressure level) {
    double share = Math.min(1, (double) total / Math.max(1, budget.published()));
    long goal = total - (long) (share * budget.excessOver(level.percent - MARGIN));
    long now = now();
    List<Account> worstFirst = candidates.toList();
    worstFirst.sort(Comparator.comparingDouble(account -> -account.weight(now)));
    for (Account account : worstFirst) {
      if (total - lingering <= goal) {
        return;
      }
      if ((level == Pressure.EXHAUSTED && account.held() > LARGE_HOLDING)
          || account.hasStalled(SHORTEST_STALL, now)) {
        account.abort();
      }
    }
  }
}

package io.evenkeel.netty.internal.memory;

import io.evenkeel.netty.internal.channel.IntrusiveList;

/** What one connection, stream or exchange holds now. Confined to its ledger's event loop. */
public final class Account extends IntrusiveList.Node<Account> {
  /** What an account belongs to. */
  public interface Holder {
    /** Gives up what it holds only as a precaution, and brings its account up to date. */
    default void trim() {}

    /** How long ago the peer last took any bytes, where only the kernel can tell. */
    default long nanosSinceProgress() {
      return Long.MAX_VALUE;
    }

    /** Ends the work at once, and releases what it holds. */
    void onOutOfMemory();
  }

  /** The floor for a queue of bytes. Aborting it for less would free next to nothing. */
  public static final int QUEUE_FLOOR = 2 * 1024;

  /** The floor for an exchange, which is high enough to spare a long poll with a usual head. */
  public static final int EXCHANGE_FLOOR = 16 * 1024;

  private final Ledger ledger;
  private final Holder holder;
  private final int floor;
  private long held;
  private long movedAt;
  private boolean closed;

  /** The holder is never aborted while it holds no more than the floor. */
  public Account(Ledger ledger, Holder holder, int floor) {
    this.ledger = ledger;
    this.holder = holder;
    this.floor = floor;
  }

  public Ledger ledger() {
    return ledger;
  }

  public long held() {
    return held;
  }

  /** Says how many bytes are held now. Holding fewer than before counts as progress. */
  public void set(long bytes) {
    long before = held;
    if (bytes == before || closed) {
      return;
    }
    held = bytes;
    ledger.charge(bytes - before);
    if (bytes > floor && before <= floor) {
      ledger.addCandidate(this);
      moved();
    } else if (bytes <= floor && before > floor) {
      ledger.removeCandidate(this);
    } else if (bytes < before) {
      moved();
    }
  }

  /** Says that the work has made progress, though it holds no less. */
  public void moved() {
    if (held > floor) {
      movedAt = ledger.now();
    }
  }

  /** Gives everything back. Later changes are ignored. */
  public void close() {
    set(0);
    closed = true;
  }

  /** Orders the candidates for an abort: bytes held, times how long they have not moved. */
  double weight(long now) {
    return (double) held * Math.max(1, now - movedAt);
  }

  /** The holder is asked last, because its answer takes a system call. */
  boolean hasStalled(long nanos, long now) {
    if (held <= floor || now - movedAt < nanos) {
      return false;
    }
    long silence = holder.nanosSinceProgress();
    if (silence < nanos) {
      movedAt = now - silence;
    }
    return silence >= nanos;
  }

  void trim() {
    if (!closed) {
      holder.trim();
    }
  }

  void abort() {
    if (!closed) {
      ledger.budget.countAbort();
      closeLeaving(held);
      holder.onOutOfMemory();
    }
  }

  /** Closes the account of a holder that will release this much only in a later task. */
  void closeLeaving(long bytes) {
    long left = Math.min(bytes, held);
    close();
    ledger.chargeUntilTasksRun(left);
  }
}

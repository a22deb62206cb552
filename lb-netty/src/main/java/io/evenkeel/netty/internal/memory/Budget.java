package io.evenkeel.netty.internal.memory;

import io.evenkeel.netty.internal.channel.ConnectionLimit;
import io.evenkeel.netty.internal.channel.Descriptors;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.internal.PlatformDependent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** The memory that any number of proxies may hold for their peers. Thread-safe. */
public abstract class Budget {
  private static final long SMALLEST = 1 << 20;

  /** Keeps the sums in percent from overflowing. */
  private static final long LARGEST = 1L << 50;

  /** An open connection costs a few KiB even when idle, and that cannot be freed or shrunk. */
  private static final int BYTES_PER_CONNECTION = 8 * 1024;

  private static final List<Pressure> LEVELS = List.of(Pressure.values());

  private final Map<EventExecutor, Ledger> ledgers = new ConcurrentHashMap<>();
  private final AtomicLong published = new AtomicLong();
  private final LongAdder aborted = new LongAdder();
  private final LongAdder refused = new LongAdder();
  private final ConnectionLimit connections = new ConnectionLimit();
  private volatile long limit;

  protected Budget(long limit) {
    this.limit = checked(limit);
  }

  /**
   * A quarter of the JVM's tighter limit. Allocators round up and keep spare chunks, and the
   * application needs memory too.
   */
  public static long defaultLimit() {
    long available =
        Math.min(Runtime.getRuntime().maxMemory(), PlatformDependent.maxDirectMemory());
    return Math.max(SMALLEST, Math.min(LARGEST, available / 4));
  }

  private static long checked(long limit) {
    if (limit < SMALLEST || limit > LARGEST) {
      throw new IllegalArgumentException(
          "the memory budget must be between 1 MiB and 1 PiB, but is " + limit + " bytes");
    }
    return limit;
  }

  public final long limit() {
    return limit;
  }

  public final void resize(long bytes) {
    limit = checked(bytes);
    ledgers.values().forEach(Ledger::wake);
  }

  /** Exact while nothing changes, because it includes what the ledgers have yet to publish. */
  public final long used() {
    long unpublished = ledgers.values().stream().mapToLong(Ledger::unpublished).sum();
    return Math.max(0, published.get() + unpublished);
  }

  /** How many holders were aborted to free memory. */
  public final long aborted() {
    return aborted.sum();
  }

  /** How many requests and TCP connections were refused for lack of memory. */
  public final long refused() {
    return refused.sum();
  }

  /** The client connections of all proxies on this budget that set no limit of their own. */
  public final ConnectionLimit connections() {
    return connections;
  }

  public final int defaultMaxConnections() {
    return (int) Math.min(limit / BYTES_PER_CONNECTION, Descriptors.clientLimit());
  }

  public final boolean isAt(Pressure level) {
    return excessOver(level.percent) >= 0;
  }

  /** How far the published total is above this share of the limit; negative if it is below. */
  final long excessOver(int percent) {
    return published.get() - limit * percent / 100;
  }

  final long published() {
    return published.get();
  }

  /** The loop's ledger, which stays registered until each caller has released it. */
  final Ledger retainLedger(EventExecutor loop) {
    Ledger ledger = ledgers.get(loop);
    if (ledger == null) {
      ledger = new Ledger(this, loop);
      ledgers.put(loop, ledger);
    }
    ledger.retain();
    return ledger;
  }

  final void forget(EventExecutor loop) {
    ledgers.remove(loop);
  }

  /** Adds one ledger's change, and wakes every ledger if that raises the pressure. */
  final void publish(long change) {
    long after = published.addAndGet(change);
    if (change > 0 && isAt(Pressure.NO_REPLAY) && levelOf(after) > levelOf(after - change)) {
      ledgers.values().forEach(Ledger::wake);
    }
  }

  private long levelOf(long bytes) {
    return LEVELS.stream().filter(level -> bytes >= limit * level.percent / 100).count();
  }

  final void countAbort() {
    aborted.increment();
  }

  final void countRefusal() {
    refused.increment();
  }
}

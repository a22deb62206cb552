package io.evenkeel.benchmarks.machine;

import java.util.Map;

/**
 * The CPU time of a process tree at one moment, by two clocks. The scheduler counts nanoseconds for
 * each thread, but forgets a thread that exits. A process's totals forget nothing, but count 10 ms
 * ticks.
 */
public final class CpuSnapshot {
  /** USER_HZ is 100 on every architecture that Java runs on. */
  private static final long TICK_NANOS = 10_000_000;

  private final Map<Long, Long> nanosByThread;
  private final long ticks;
  private final int processes;

  CpuSnapshot(Map<Long, Long> nanosByThread, long ticks, int processes) {
    this.nanosByThread = Map.copyOf(nanosByThread);
    this.ticks = ticks;
    this.processes = processes;
  }

  /** The time used since an earlier snapshot: by the fine clock, unless that one missed some. */
  public long nanosSince(CpuSnapshot earlier) {
    long fine = 0;
    for (Map.Entry<Long, Long> thread : nanosByThread.entrySet()) {
      fine += thread.getValue() - earlier.nanosByThread.getOrDefault(thread.getKey(), 0L);
    }
    long coarse = (ticks - earlier.ticks) * TICK_NANOS;
    // User and system time are each rounded down. A wider gap is a thread that came and went.
    long rounding = 2 * TICK_NANOS * processes;
    boolean threadExited = !nanosByThread.keySet().containsAll(earlier.nanosByThread.keySet());
    return threadExited || coarse - fine > rounding ? Math.max(fine, coarse) : fine;
  }
}

package io.evenkeel.gateway.log;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.access.AccessListener;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/**
 * The access log. Event loops only add to a bounded queue; a thread of its own formats and writes.
 * That thread polls, so that no request pays for waking it. Thread-safe.
 */
public final class AccessLog implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  /** About what an entry holds, apart from the client's text. */
  private static final int ENTRY_BYTES = 400;

  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final LongAdder dropped = new LongAdder();
  private final LineWriter writer = new LineWriter(dropped);
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          new DefaultThreadFactory("evenkeel-access-log", true));
  private final AtomicBoolean started = new AtomicBoolean();

  /** In bytes and not entries, because a client chooses how long its target and host are. */
  private final Semaphore room;

  public AccessLog(int queueBytes) {
    room = new Semaphore(queueBytes);
  }

  /** Lines queued from now on go to this stream. The one before is closed after its last line. */
  public void switchTo(OutputStream next) {
    queue.add(() -> writer.switchTo(next));
    if (!started.getAndSet(true)) {
      thread.scheduleWithFixedDelay(this::drain, 0, POLL_MILLIS, MILLISECONDS);
    }
  }

  /** Lets go of the stream. */
  public void turnOff() {
    if (started.get()) {
      switchTo(OutputStream.nullOutputStream());
    }
  }

  public AccessListener listener(String name, AccessFormat format) {
    return access -> {
      int size = sizeOf(access);
      if (!room.tryAcquire(size)) {
        dropped.increment();
        return;
      }
      long now = System.currentTimeMillis();
      queue.add(
          () -> {
            room.release(size);
            writer.write(format.line(now, name, access));
          });
    };
  }

  private static int sizeOf(Access access) {
    int size =
        ENTRY_BYTES
            + access.target().orElse("").length()
            + access.host().orElse("").length()
            + access.method().orElse("").length();
    for (String header : AccessFormat.headersOf(access).values()) {
      size += header.length();
    }
    return size;
  }

  /** Lines lost to a full queue or a failed write. */
  public long dropped() {
    return dropped.sum();
  }

  private void drain() {
    try {
      for (Runnable step; (step = queue.poll()) != null; ) {
        step.run();
      }
      writer.flush();
    } catch (RuntimeException | Error failure) {
      // The executor would keep the failure to itself, and never run this task again.
      Exit.ifOutOfMemory(failure);
      throw failure;
    }
  }

  /** Writes what is queued, but does not let a stuck file keep the process alive. */
  @Override
  public void close() {
    if (started.get() && !thread.isShutdown()) {
      turnOff();
      thread.execute(this::drain);
    }
    thread.shutdown();
    try {
      thread.awaitTermination(2, SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

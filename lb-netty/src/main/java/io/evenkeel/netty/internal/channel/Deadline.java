package io.evenkeel.netty.internal.channel;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.Channel;
import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A timeout that is cheap to move. Moving it later only stores the new time: when the scheduled
 * task fires early, it schedules itself again. Confined to its event loop.
 */
public final class Deadline implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Deadline.class);

  private final EventExecutor loop;
  private final Runnable onExpiry;

  private boolean set;
  private long due;
  private long length;
  private @Nullable Future<?> task;
  private long taskDue;

  public Deadline(EventExecutor loop, Runnable onExpiry) {
    this.loop = loop;
    this.onExpiry = onExpiry;
  }

  /** A deadline that is already running. */
  public static Deadline after(EventExecutor loop, long nanos, Runnable onExpiry) {
    Deadline deadline = new Deadline(loop, onExpiry);
    deadline.expireIn(nanos);
    return deadline;
  }

  public void expireIn(long nanos) {
    long now = loop.ticker().nanoTime();
    set = true;
    length = nanos;
    due = now + nanos;
    if (task == null || due - taskDue < 0) {
      schedule(now);
    }
  }

  /**
   * Call on expiry. If the kernel has sent anything within the timeout, restarts the timeout from
   * then and returns true. A slow reader can otherwise look stalled, because the kernel's buffer
   * holds megabytes and becomes writable only when much of it is free.
   */
  public boolean extendIfSending(Channel channel) {
    return extendIfMoved(Sockets.nanosSinceLastSend(channel));
  }

  /**
   * Call on expiry, with the nanoseconds since the last progress. If that was within the timeout,
   * restarts the timeout from then and returns true.
   */
  public boolean extendIfMoved(long silence) {
    long timeout = length;
    if (silence >= timeout) {
      return false;
    }
    expireIn(timeout - silence);
    length = timeout;
    return true;
  }

  /**
   * Makes the timeout no longer than this, counted from when it started. Returns false, having
   * changed nothing, if that time has passed or the timeout is not running.
   */
  public boolean shortenTo(long nanos) {
    long now = loop.ticker().nanoTime();
    long shortened = due - length + Math.min(length, nanos);
    if (!set || shortened - now <= 0) {
      return false;
    }
    length = Math.min(length, nanos);
    due = shortened;
    schedule(now);
    return true;
  }

  public boolean isSet() {
    return set;
  }

  /** Stops the timeout for now, keeping the task for its next use. */
  public void clear() {
    set = false;
  }

  /** Stops the timeout and cancels the scheduled task. */
  public void cancel() {
    set = false;
    if (task != null) {
      task.cancel(false);
      task = null;
    }
  }

  @Override
  public void run() {
    task = null;
    if (!set) {
      return;
    }
    long now = loop.ticker().nanoTime();
    if (due - now > 0) {
      schedule(now);
    } else {
      set = false;
      expire();
    }
  }

  /** Logs what the action throws, because Netty would keep it in a future that nobody reads. */
  private void expire() {
    try {
      onExpiry.run();
    } catch (RuntimeException | Error failure) {
      LOG.warn("Handling a timeout failed", failure);
    }
  }

  private void schedule(long now) {
    if (task != null) {
      task.cancel(false);
    }
    taskDue = due;
    task = loop.schedule(this, due - now, NANOSECONDS);
  }
}

package io.evenkeel.netty.internal.channel;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.Channel;
import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A timeout that is cheap to move. Moving it later only writes a field: the one scheduled task
 * finds out when it fires, and schedules itself again. Confined to its event loop.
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
   * Call on expiry. The kernel's buffer holds megabytes and tells of room only when much of it is
   * free, so a slow reader can look stalled. If the kernel has sent anything within the timeout,
   * this restarts the timeout from then and returns true.
   */
  public boolean extendIfSending(Channel channel) {
    return extendIfMoved(Sockets.nanosSinceLastSend(channel));
  }

  /** Call on expiry, with how long ago there was last any progress. */
  public boolean extendIfMoved(long silence) {
    long timeout = length;
    if (silence >= timeout) {
      return false;
    }
    expireIn(timeout - silence);
    length = timeout;
    return true;
  }

  public boolean isSet() {
    return set;
  }

  /** Stops the timeout for now, keeping the task for its next use. */
  public void clear() {
    set = false;
  }

  /** Stops the timeout and lets go of the task. */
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

  /** Netty keeps what a scheduled task throws in its future, where nobody would see it. */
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

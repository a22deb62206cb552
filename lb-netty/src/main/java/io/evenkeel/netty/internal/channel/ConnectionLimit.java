package io.evenkeel.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Counts client connections. At the limit a new one takes the place of an idle keep-alive client,
 * which is closed, and is refused only if there is none. Thread-safe.
 */
public final class ConnectionLimit {

  private static final AttributeKey<Place> PLACE = AttributeKey.valueOf(Place.class, "place");

  private static final AtomicReferenceFieldUpdater<Place, State> STATE =
      AtomicReferenceFieldUpdater.newUpdater(Place.class, State.class, "state");

  private enum State {
    /** Busy, and not in the set of candidates. Leads to IDLE. */
    UNLISTED,
    /** Busy, though still in the set. Leads to IDLE, or to UNLISTED when a search passes. */
    BUSY,
    /** Idle since the last search passed, or for less. Leads to BUSY, or LONG_IDLE. */
    IDLE,
    /** Idle since before the last search passed. Leads to BUSY, or to GIVEN_UP. */
    LONG_IDLE,
    /** Closed, or about to be so that a new connection can have the place. */
    GIVEN_UP
  }

  private final AtomicInteger open = new AtomicInteger();

  /** The places that were idle at some time, longest unexamined first. Guarded by itself. */
  private final Set<Place> candidates = new LinkedHashSet<>();

  /** Counts the channel until it closes, or returns false if there is no room for it. */
  public boolean admit(Channel channel, int limit) {
    if (open.getAndUpdate(count -> count < limit ? count + 1 : count) >= limit
        && !closeIdleClient()) {
      ClientRefusal.MAX_CONNECTIONS.record(channel, "the limit is " + limit);
      return false;
    }
    Place place = new Place(channel);
    channel.attr(PLACE).set(place);
    channel.closeFuture().addListener(closed -> place.leave());
    return true;
  }

  /** A refused client has no line in the access log, so this is its only trace. */

  /** The place that the channel was given last, or null if no limit counts it. */
  public static @Nullable Place placeOf(Channel channel) {
    return channel.attr(PLACE).get();
  }

  /**
   * The second-chance algorithm: a client that was used since the last search is passed over once.
   * That approximates closing the longest idle, without a lock on each request.
   */
  private boolean closeIdleClient() {
    synchronized (candidates) {
      for (int left = 2 * candidates.size(); left > 0 && !candidates.isEmpty(); left--) {
        Place place = candidates.iterator().next();
        candidates.remove(place);
        if (STATE.compareAndSet(place, State.LONG_IDLE, State.GIVEN_UP)) {
          place.closeClient();
          return true;
        }
        if (!STATE.compareAndSet(place, State.BUSY, State.UNLISTED)) {
          STATE.compareAndSet(place, State.IDLE, State.LONG_IDLE);
          candidates.add(place);
        }
      }
      return false;
    }
  }

  /** One connection's place under the limit. Call its methods on that connection's event loop. */
  public final class Place {
    private final Channel channel;
    volatile State state = State.UNLISTED;
    private Runnable close = () -> {};

    private Place(Channel channel) {
      this.channel = channel;
    }

    /** Sets how to close the connection. A request may have begun by the time that runs. */
    public void closeWith(Runnable action) {
      close = action;
    }

    /** Offers the place to new connections, until {@link #markBusy}. */
    public void markIdle() {
      if (!STATE.compareAndSet(this, State.BUSY, State.IDLE) && state == State.UNLISTED) {
        synchronized (candidates) {
          state = State.IDLE;
          candidates.add(this);
        }
      }
    }

    public void markBusy() {
      STATE.updateAndGet(
          this, now -> now == State.IDLE || now == State.LONG_IDLE ? State.BUSY : now);
    }

    /** Whether the connection must close as soon as it has no request to answer. */
    public boolean isGivenUp() {
      return state == State.GIVEN_UP;
    }

    /** Runs on the new connection's event loop. */
    private void closeClient() {
      try {
        channel.eventLoop().execute(() -> close.run());
      } catch (RejectedExecutionException loopEnded) {
        // The channel was closed with its loop.
      }
    }

    private void leave() {
      State last = STATE.getAndSet(this, State.GIVEN_UP);
      if (last != State.GIVEN_UP) {
        open.decrementAndGet();
      }
      if (last != State.UNLISTED) {
        synchronized (candidates) {
          candidates.remove(this);
        }
      }
    }
  }
}

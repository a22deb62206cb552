package io.evenkeel.netty.internal.upstream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.channel.Deadline;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connections to one upstream that are opened ahead of traffic. Their failures are not reported to
 * the upstream pool: only real traffic and probes judge an upstream. Confined to one event loop.
 */
final class WarmConnections {
  private static final Logger LOG = LoggerFactory.getLogger(WarmConnections.class);
  private static final long FIRST_PAUSE = MILLISECONDS.toNanos(100);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(5);

  /** FILLING and BACKING_OFF lead to each other, and both lead to CLOSED. */
  private enum State {
    /** Connections are dialled whenever there are fewer than the target. */
    FILLING,
    /** A dial failed or the upstream closed a spare connection, so dialling is paused. */
    BACKING_OFF,
    CLOSED
  }

  private final EventLoop loop;
  private final Supplier<io.netty.util.concurrent.Future<Channel>> dialer;
  private final Upstream upstream;
  private int target;
  private final Deadline pause;
  private final ArrayDeque<Channel> spare = new ArrayDeque<>();
  private final Set<Future<?>> dials = new HashSet<>();

  /**
   * The length of the last backoff. Zero while the upstream accepts connections and keeps them
   * open.
   */
  private long pauseNanos;

  private State state = State.FILLING;

  WarmConnections(
      EventLoop loop,
      Supplier<io.netty.util.concurrent.Future<Channel>> dialer,
      Upstream upstream) {
    this.loop = loop;
    this.dialer = dialer;
    this.upstream = upstream;

    this.pause = new Deadline(loop, this::resume);
  }

  /**
   * Takes the oldest spare connection. Unless it is for a relay, one on which the upstream has sent
   * anything is returned closed.
   */
  @Nullable Channel poll(boolean forRelay) {
    Channel channel = spare.pollFirst();
    if (channel == null) {
      return null;
    }
    pauseNanos = 0;
    loop.execute(this::refill);
    if (!forRelay) {
      Greeting.refuse(channel);
    }
    return channel;
  }

  void fillTo(int count) {
    target = count;
    while (spare.size() > count) {
      spare.removeLast().close();
    }
    refill();
  }

  @SuppressWarnings("CollectionUndefinedEquality") // futures are compared by identity
  private void refill() {
    while (state == State.FILLING
        && !loop.isShuttingDown()
        && spare.size() + dials.size() < target) {
      io.netty.util.concurrent.Future<Channel> dial = dialer.get();
      dials.add(dial);
      dial.addListener(
          done -> {
            dials.remove(dial);
            if (dial.isSuccess()) {
              add(dial.getNow());
            } else if (state != State.CLOSED) {
              LOG.debug("No warm connection to {}: {}", upstream, Text.of(dial.cause()));
              backOff();
            }
          });
    }
  }

  void close() {
    state = State.CLOSED;
    pause.cancel();
    List.copyOf(dials).forEach(dial -> dial.cancel(false));
    for (Channel channel; (channel = spare.pollFirst()) != null; ) {
      channel.close();
    }
  }

  private void add(Channel channel) {
    if (state == State.CLOSED) {
      channel.close();
      return;
    }
    long openedAt = loop.ticker().nanoTime();
    channel.pipeline().addLast(new Greeting());
    spare.addLast(channel);
    channel
        .closeFuture()
        .addListener(
            gone -> {
              if (spare.remove(channel)) {
                // An upstream that accepts and then closes must not be dialled in a tight loop.
                if (loop.ticker().nanoTime() - openedAt > LONGEST_PAUSE) {
                  pauseNanos = 0;
                }
                backOff();
              }
            });
  }

  private void backOff() {
    if (state == State.FILLING && !loop.isShuttingDown()) {
      state = State.BACKING_OFF;
      pauseNanos = Math.min(LONGEST_PAUSE, Math.max(FIRST_PAUSE, 2 * pauseNanos));
      pause.expireIn(pauseNanos);
    }
  }

  private void resume() {
    state = State.FILLING;
    refill();
  }
}

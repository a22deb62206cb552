package io.evenkeel.netty.dns;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Waits;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;

/** Stands in for a pool and for time: records what a discovery says, and ends its pauses. */
final class Rounds implements Discovery.Feed, Watch.Pause, AutoCloseable {
  private record Paused(Duration length, Runnable resume) {}

  final List<String> failures = new CopyOnWriteArrayList<>();
  final List<List<Upstream>> updates = new CopyOnWriteArrayList<>();

  /** The sum of the pauses that have ended, in nanoseconds. */
  volatile long now;

  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile CompletableFuture<Paused> paused = new CompletableFuture<>();

  /** The pause after the current round, once that has ended. */
  Duration pause() {
    return Waits.get(paused).length;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // only the test's thread writes it
  Rounds next() {
    Paused last = Waits.get(paused);
    paused = new CompletableFuture<>();
    failures.clear();
    now += last.length.toNanos();
    last.resume.run();
    pause();
    return this;
  }

  /** Runs rounds until one has begun at least this long after the current one. */
  Rounds after(Duration time) {
    for (long end = now + time.toNanos(); now < end; ) {
      next();
    }
    return this;
  }

  List<Upstream> members() {
    return updates.isEmpty() ? List.of() : updates.get(updates.size() - 1);
  }

  List<String> addresses() {
    return members().stream().map(Upstream::authority).toList();
  }

  @Override
  public Future<?> start(EventLoop loop, Duration length, Runnable then) {
    paused.complete(new Paused(length, () -> loop.execute(then)));
    return new CompletableFuture<Void>();
  }

  @Override
  public void update(Collection<Upstream> upstreams) {
    updates.add(List.copyOf(upstreams));
  }

  @Override
  public void failed(String reason) {
    failures.add(reason);
  }

  @Override
  public void onClose(Runnable stop) {
    closed.thenRun(stop);
  }

  @Override
  public void close() {
    closed.complete(null);
  }
}

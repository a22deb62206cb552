package io.evenkeel.core.pool;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes the updates of one discovery to one pool. */
final class Subscription implements Discovery.Feed {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);

  /**
   * Applies a set of upstreams to the pool, unless the subscription has been replaced. A null set
   * means that the lookup failed.
   */
  @FunctionalInterface
  interface Sink {
    void accept(Subscription source, @Nullable List<Upstream> upstreams);
  }

  final Discovery discovery;
  private final String pool;
  private final Sink sink;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile String lastFailure = "";

  /** Whether the pool has applied a set from this discovery. Guarded by the pool's lock. */
  boolean hasFound;

  Subscription(Discovery discovery, String pool, Sink sink) {
    this.discovery = discovery;
    this.pool = pool;
    this.sink = sink;
  }

  void start() {
    try {
      discovery.start(this);
    } catch (Throwable failure) {
      failed(Text.of(failure));
    }
  }

  void close() {
    closed.complete(null);
  }

  @Override
  public void update(Collection<Upstream> upstreams) {
    try {
      sink.accept(this, List.copyOf(upstreams).stream().distinct().toList());
      lastFailure = "";
    } catch (RuntimeException refused) {
      failed(Text.of(refused));
      throw refused;
    }
  }

  @Override
  public void failed(String reason) {
    if (!reason.equals(lastFailure) && !closed.isDone()) {
      lastFailure = reason;
      LOG.warn("pool {}: discovery failed: {}", pool, Text.printable(reason));
    }
    sink.accept(this, null);
  }

  @Override
  public void onClose(Runnable stop) {
    closed.thenRun(stop);
  }
}

package io.evenkeel.netty.connection.internal;

import io.evenkeel.core.pool.PoolListener;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.netty.connection.Backend;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** The backend: follows the pool's changes, and gives each event loop a stock of connections. */
public final class PoolBackend implements Backend {
  private final UpstreamPool pool;
  private final BackendSettings settings;
  private final Map<EventLoop, Stock> stocks = new ConcurrentHashMap<>();
  private final PoolListener listener = event -> follow(event.member());
  private volatile boolean closed;

  private PoolBackend(UpstreamPool pool, BackendSettings settings) {
    this.pool = pool;
    this.settings = settings;
  }

  public static PoolBackend start(UpstreamPool pool, BackendSettings settings) {
    PoolBackend backend = new PoolBackend(pool, settings);
    pool.addListener(backend.listener);
    if (!settings.warmLoops().isEmpty()) {
      settings.warmLoops().forEach(backend::stock);
      pool.members().forEach(backend::follow);
    }
    return backend;
  }

  public BackendSettings settings() {
    return settings;
  }

  @Override
  public UpstreamPool pool() {
    return pool;
  }

  @Override
  public void close() {
    closed = true;
    pool.removeListener(listener);
    onEachLoop(Stock::clear);
  }

  boolean isClosed() {
    return closed;
  }

  Stock stock(EventLoop loop) {
    Stock stock = stocks.get(loop);
    return stock != null ? stock : stocks.computeIfAbsent(loop, key -> new Stock(this, key));
  }

  private void follow(Member member) {
    onEachLoop(stock -> stock.follow(member));
  }

  private void onEachLoop(Consumer<Stock> action) {
    stocks.forEach(
        (loop, stock) -> {
          try {
            loop.execute(() -> action.accept(stock));
          } catch (RejectedExecutionException loopEnded) {
            stocks.remove(loop); // its channels were closed with it
          }
        });
  }

  @Override
  public String toString() {
    return "backend " + pool.name();
  }
}

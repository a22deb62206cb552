package io.evenkeel.netty.internal.upstream;

import io.evenkeel.core.pool.PoolEvent;
import io.evenkeel.core.pool.PoolListener;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** The backend: follows the pool's changes, and gives each event loop a stock of connections. */
public abstract class PoolBackend {
  public final BackendTraffic traffic = new BackendTraffic();
  final RetryBudget budget = new RetryBudget();

  private final UpstreamPool pool;
  private final Map<EventLoop, Local> locals = new ConcurrentHashMap<>();
  private final PoolListener listener = this::onChange;
  private volatile BackendSettings settings;
  private volatile boolean closed;

  protected PoolBackend(UpstreamPool pool, BackendSettings settings) {
    this.pool = pool;
    this.settings = settings;
  }

  public final void start() {
    pool.addListener(listener);
    apply(settings);
  }

  public void apply(BackendSettings next) {
    settings = next;
    next.warmLoops().forEach(this::local);
    onEachLoop(Local::refresh);
  }

  public BackendSettings settings() {
    return settings;
  }

  public UpstreamPool pool() {
    return pool;
  }

  public void close() {
    closed = true;
    pool.removeListener(listener);
    onEachLoop(local -> local.stock.close());
  }

  boolean isClosed() {
    return closed;
  }

  Local local(EventLoop loop) {
    Local local = locals.get(loop);
    return local != null ? local : locals.computeIfAbsent(loop, Local::new);
  }

  private void onChange(PoolEvent event) {
    boolean fell = event.state() == MemberState.UNHEALTHY && event.previousState() != event.state();
    boolean evict = event.isDrainOverdue() || (fell && settings.closeOnUnhealthy());
    onEachLoop(
        local -> {
          local.stock.follow(event.member());
          if (evict) {
            local.placements.evict(event.member().upstream());
          }
        });
  }

  private void onEachLoop(Consumer<Local> action) {
    locals.forEach(
        (loop, local) -> {
          try {
            loop.execute(() -> action.accept(local));
          } catch (RejectedExecutionException loopEnded) {
            locals.remove(loop); // its channels were closed with it
          }
        });
  }

  @Override
  public String toString() {
    return "backend " + pool.name();
  }

  /** What one event loop has of this backend, and alone touches. */
  final class Local {
    final Placements placements = new Placements();
    private final EventLoop loop;
    private ConnectionPools stock;

    private Local(EventLoop loop) {
      this.loop = loop;
      this.stock = new ConnectionPools(PoolBackend.this, settings.dialer(), loop);
    }

    /** Connections made by one dialer never serve for another, whose TLS or protocol may differ. */
    ConnectionPools stock(SocketDialer dialer) {
      if (stock.dialer == dialer) {
        return stock;
      }
      ConnectionPools other = new ConnectionPools(PoolBackend.this, dialer, loop);
      if (dialer == settings.dialer()) {
        stock.close();
        stock = other;
      } else {
        other.close(); // for an exchange that began just before the change
      }
      return other;
    }

    private void refresh() {
      pool.members().forEach(stock(settings.dialer())::follow);
    }
  }
}

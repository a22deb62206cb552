package io.evenkeel.netty.internal.upstream;

import io.evenkeel.core.call.internal.RetryBudget;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.PoolEvent;
import io.evenkeel.core.pool.PoolListener;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.channel.IntrusiveList;
import io.evenkeel.netty.internal.channel.SharedTimer;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.stream.Cause;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The implementation of a backend. It follows the changes of its upstream pool, and gives each
 * event loop its own connection pools. Thread-safe.
 */
public abstract class PoolBackend {
  public final BackendTraffic traffic = new BackendTraffic();

  /** How many copies of requests are open on this backend. */
  public final AtomicInteger openMirrors = new AtomicInteger();

  final RetryBudget retryBudget = new RetryBudget();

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
    onEachLoop(
        local -> {
          local.pools.close();
          local.hedgeTimer.stopIfIdle();
        });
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
          local.pools.follow(event.member());
          if (evict) {
            local.evict(event.member().upstream());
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

  /** This backend's connection pools and open attempts on one event loop. Confined to that loop. */
  final class Local {
    final IntrusiveList<Attempt> attempts = new IntrusiveList<>();
    final SharedTimer hedgeTimer;
    private final EventLoop loop;
    private ConnectionPools pools;

    private Local(EventLoop loop) {
      this.loop = loop;
      this.hedgeTimer = new SharedTimer(loop);
      this.pools = new ConnectionPools(PoolBackend.this, settings.dialer(), loop);
    }

    /**
     * Returns the connection pools for a dialer. Connections are never shared between dialers,
     * whose TLS or protocol may differ.
     */
    ConnectionPools pools(SocketDialer dialer) {
      if (pools.dialer == dialer) {
        return pools;
      }
      ConnectionPools other = new ConnectionPools(PoolBackend.this, dialer, loop);
      if (dialer == settings.dialer()) {
        pools.close();
        pools = other;
      } else {
        other.close(); // an old dialer, of an exchange that began before a reconfiguration
      }
      return other;
    }

    /** Fails every attempt on this loop that has a lease on the upstream. */
    private void evict(Upstream upstream) {
      for (Attempt attempt : attempts.toList()) {
        Lease lease = attempt.lease();
        if (lease != null && lease.upstream().equals(upstream)) {
          attempt.fail(Cause.EVICTED);
        }
      }
    }

    private void refresh() {
      pool.members().forEach(pools(settings.dialer())::follow);
    }
  }
}

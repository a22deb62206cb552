package io.evenkeel.core.call;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A lease for a framework that chooses an upstream first, and may then never use it or say so.
 * Unless it is claimed, the lease ends by itself a moment later. Thread-safe.
 */
public final class Reservation {
  /** Too short for the pool to take an unclaimed lease for a request that got no answer. */
  private static final long HOLD_MILLIS = 20;

  private final UpstreamPool pool;
  private final Upstream upstream;
  private final AtomicReference<@Nullable Lease> unclaimed;
  private volatile @Nullable Future<?> lapse;

  private Reservation(UpstreamPool pool, Lease lease) {
    this.pool = pool;
    this.upstream = lease.upstream();
    this.unclaimed = new AtomicReference<>(lease);
  }

  /** Takes over a lease of this pool. */
  public static Reservation of(UpstreamPool pool, Lease lease, ScheduledExecutorService scheduler) {
    Reservation reservation = new Reservation(pool, lease);
    try {
      reservation.lapse = scheduler.schedule(reservation::cancel, HOLD_MILLIS, MILLISECONDS);
    } catch (RejectedExecutionException shutDown) {
      reservation.cancel();
    }
    return reservation;
  }

  /** The upstream that was chosen. */
  public Upstream upstream() {
    return upstream;
  }

  /**
   * Hands over the lease, which the caller must end. If that has lapsed or was claimed before, it
   * is a new one on the same upstream. It is empty if the pool has none to give there now.
   */
  public Optional<Lease> claim() {
    Lease held = take();
    if (held != null) {
      return Optional.of(held);
    }
    Optional<Lease> fresh = pool.tryAcquire(LeaseRequest.any().stickingTo(upstream));
    if (fresh.isPresent() && !fresh.get().upstream().equals(upstream)) {
      fresh.get().close();
      return Optional.empty();
    }
    return fresh;
  }

  /** Ends the lease now, unless it has been claimed. */
  public void cancel() {
    Lease held = take();
    if (held != null) {
      held.close();
    }
  }

  private @Nullable Lease take() {
    Future<?> timer = lapse;
    if (timer != null) {
      timer.cancel(false);
    }
    return unclaimed.getAndSet(null);
  }
}

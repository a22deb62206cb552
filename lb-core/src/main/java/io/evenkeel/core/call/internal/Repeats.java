package io.evenkeel.core.call.internal;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether one request may be sent once more, and finds the member for it. The proxies'
 * retrier and the invoker's call both extend this class, so that a request costs one object.
 * Confined to whatever runs that request.
 */
public abstract class Repeats {
  private static final Logger LOG = LoggerFactory.getLogger(Repeats.class);

  /** The request, avoiding every member that has failed it. */
  protected LeaseRequest request;

  /** Negative once a response has been chosen, or the request has ended. */
  protected int attemptsLeft;

  protected Repeats(LeaseRequest request, int attempts) {
    this.request = request;
    this.attemptsLeft = attempts;
  }

  protected abstract UpstreamPool pool();

  /** The leases of the attempts that are open, oldest first. */
  protected abstract List<Lease> openLeases();

  /** Whether the request can be sent again, and it is harmless if two members act on it. */
  protected abstract boolean isRepeatable();

  protected final boolean mayRepeat() {
    return attemptsLeft > 0 && isRepeatable();
  }

  /**
   * A lease for a retry after a bad response or a timeout. Such a retry adds load to members that
   * may be struggling, so it draws on the budget and never waits in the queue.
   */
  protected final @Nullable Lease leaseForRetry(RetryBudget budget) {
    if (!mayRepeat() || !budget.spend()) {
      return null;
    }
    Lease other = orNull(() -> pool().tryAcquire(elsewhere()));
    if (other == null) {
      budget.refund();
    }
    return other;
  }

  private LeaseRequest elsewhere() {
    LeaseRequest elsewhere = request;
    for (Lease lease : openLeases()) {
      elsewhere = elsewhere.avoiding(lease.upstream());
    }
    return elsewhere;
  }

  /** When to call {@link #leaseForHedge}, given the oldest open lease. Negative for never. */
  protected final long nanosUntilHedge(Lease oldest) {
    return mayRepeat() ? oldest.nanosUntilHedge() : -1;
  }

  protected final @Nullable Lease leaseForHedge(Lease oldest) {
    return mayRepeat() ? orNull(oldest::tryHedge) : null;
  }

  /** A strategy that throws costs the request only its extra attempt. */
  private @Nullable Lease orNull(Supplier<Optional<Lease>> choice) {
    try {
      return choice.get().orElse(null);
    } catch (RuntimeException strategyFailure) {
      LOG.warn("Pool {} failed to choose an upstream", pool().name(), strategyFailure);
      return null;
    }
  }
}

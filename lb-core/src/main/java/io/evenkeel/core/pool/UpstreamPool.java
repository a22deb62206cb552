package io.evenkeel.core.pool;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;

/**
 * A set of upstreams, and the right to use one of them for a while.
 *
 * <pre>{@code
 * UpstreamPool pool = UpstreamPool.builder("orders")
 *     .upstreams(List.of(Upstream.of("127.0.0.1:8001"), Upstream.of("127.0.0.1:8002")))
 *     .build();
 * try (Lease lease = pool.tryAcquire().orElseThrow()) {
 *   boolean reached = call(lease.upstream().address());
 *   lease.complete(reached ? Outcome.SUCCESS : Outcome.FAILURE);
 * }
 * }</pre>
 *
 * <p>Every method may be called on any thread, and none waits for I/O.
 */
public interface UpstreamPool extends AutoCloseable {
  /** Starts a pool. Its name appears in logs and errors. */
  static UpstreamPoolBuilder builder(String name) {
    return new UpstreamPoolBuilder(name);
  }

  /** The name that it was built with. */
  String name();

  /** Leases a member if one is usable now. The caller must complete or close the lease. */
  default Optional<Lease> tryAcquire() {
    return tryAcquire(LeaseRequest.any());
  }

  /** Leases a member if one suits the request now. The caller must complete or close the lease. */
  Optional<Lease> tryAcquire(LeaseRequest request);

  /**
   * Leases a member, waiting in the pool's queue if all are at {@code max-in-flight}. Waiters are
   * served in the order in which they came.
   *
   * @param scheduler times the wait, and completes the future if there was one
   * @return the lease, which the caller must complete or close, or a {@link NoUpstreamException}.
   *     Cancelling the future gives up its place; if that fails, the lease is already the caller's.
   */
  CompletableFuture<Lease> acquire(LeaseRequest request, ScheduledExecutorService scheduler);

  /**
   * Replaces the whole set atomically. A member that stays keeps its count and health and takes the
   * new weight. One that is removed gets no new leases, and its open ones go on.
   *
   * @throws IllegalArgumentException if an address is listed twice; nothing has then changed
   */
  void update(Collection<Upstream> upstreams);

  /**
   * Stops new leases on an upstream, until it is {@linkplain #restore restored} or removed.
   *
   * @return a stage that completes when no lease on it is open, or is cancelled if the upstream
   *     returns to service first
   */
  CompletionStage<Void> drain(Upstream upstream);

  /**
   * As {@link #drain(Upstream)}, but if leases are still open after the deadline, listeners get an
   * event that says to {@linkplain PoolEvent#isDrainOverdue() cut their work}.
   */
  CompletionStage<Void> drain(
      Upstream upstream, Duration deadline, ScheduledExecutorService scheduler);

  /** A builder that holds this pool's settings as they are now, for {@link #reconfigure}. */
  UpstreamPoolBuilder toBuilder();

  /**
   * Takes the builder's strategy, limits, health settings, slow start and discovery, and its
   * upstreams if it has been given any, all in one step. Members that stay keep their counts and
   * health. The name, clock, randomness and listeners stay as they are.
   */
  void reconfigure(UpstreamPoolBuilder settings);

  /** Undoes {@link #drain}. Does nothing to an upstream that is not draining. */
  void restore(Upstream upstream);

  /** The current members, in the order given. The list is fixed; the members in it are live. */
  List<Member> members();

  /**
   * Every member at one moment: its count, weight and latency, and why it may or may not be picked.
   */
  List<MemberSnapshot> explain();

  /**
   * Completes when discovery has first answered and every member has had its first probe; at once
   * if there is neither.
   */
  CompletionStage<Void> ready();

  /** Tells the listener of every change from now on. */
  void addListener(PoolListener listener);

  /** Stops telling the listener. An event already on its way may still arrive. */
  void removeListener(PoolListener listener);

  /**
   * Stops probing and discovery, fails the waiters and refuses new leases. Open leases can still be
   * completed. Nothing that the host supplied is closed.
   */
  @Override
  void close();
}

package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.health.internal.Breaker;
import io.evenkeel.core.health.internal.Comparison;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a suspect member's requests may serve as controls in its {@link Comparison}, and
 * on which peer. Called under the pool's lock.
 */
final class Controls {

  private Controls() {}

  /** Returns the peer that could take this request, or null if it must stay with the suspect. */
  static @Nullable PoolMember peerFor(
      LeaseRequest request, PoolMember suspect, Comparison comparison, Selector selector) {
    Breaker breaker = breakerOf(suspect);
    boolean anyRequest = breaker.mayMoveAnyRequest(comparison);
    boolean belongsToSuspect =
        suspect.upstream.equals(request.preferred)
            || (request.hashKey().isPresent() && !breaker.mayMoveKeys());
    // A retry has failed elsewhere, so it is no fair sample.
    if (!request.avoided.isEmpty() || (belongsToSuspect && !anyRequest)) {
      return null;
    }
    // A peer that fails too would clear the suspect, and under least-connections it is the
    // strategy's first choice.
    PoolMember peer =
        breaker.hasSoundPeer()
            ? selector.pickAmong(request, it -> it != suspect && breakerOf(it).isSound())
            : null;
    if (!anyRequest) {
      return peer != null && peer.upstream.priority() <= suspect.upstream.priority() ? peer : null;
    }
    // An idle backup's last fault may be long past.
    return peer != null
        ? peer
        : selector.pickAmong(request, it -> it != suspect && !breakerOf(it).isEjected());
  }

  private static Breaker breakerOf(PoolMember member) {
    return requireNonNull(member.breaker);
  }
}

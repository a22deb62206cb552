package io.evenkeel.core.pool;

import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a caller tells the pool about the work that it wants a lease for. Immutable.
 *
 * <pre>{@code
 * Optional<Lease> retry = pool.tryAcquire(LeaseRequest.any().avoiding(failed.upstream()));
 * }</pre>
 */
public final class LeaseRequest {
  private static final LeaseRequest ANY = new LeaseRequest(List.of());

  final List<Upstream> avoided;

  private LeaseRequest(List<Upstream> avoided) {
    this.avoided = avoided;
  }

  /** A request that any member suits. */
  public static LeaseRequest any() {
    return ANY;
  }

  /** A copy that is never given this upstream, for a retry. */
  public LeaseRequest avoiding(Upstream upstream) {
    if (avoided.contains(upstream)) {
      return this;
    }
    return new LeaseRequest(Stream.concat(avoided.stream(), Stream.of(upstream)).toList());
  }
}

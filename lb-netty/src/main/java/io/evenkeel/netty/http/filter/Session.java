package io.evenkeel.netty.http.filter;

import io.evenkeel.core.internal.Hashes;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;

/**
 * What a sticky cookie holds.
 *
 * @param pool the id of the upstream's pool, or {@link #UNKNOWN}
 * @param scope the id of what the cookie is for, which is that pool or a split; or {@link #UNKNOWN}
 */
record Session(Upstream upstream, int pool, int scope) {
  static final int UNKNOWN = 0;

  /** The same for one name in every process, and never {@link #UNKNOWN}. */
  static int idOf(String name) {
    return (int) Hashes.draw(Hashes.seed(name), 0) | 1;
  }

  /** Searches all members, so it is only for a session that its ids do not place. */
  boolean hasUpstreamIn(UpstreamPool candidate) {
    return candidate.members().stream().anyMatch(member -> member.upstream().equals(upstream));
  }
}

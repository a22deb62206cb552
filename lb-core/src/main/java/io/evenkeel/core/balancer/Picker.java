package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import org.jspecify.annotations.Nullable;

/** Chooses among one roster's members. */
@FunctionalInterface
public interface Picker {
  /**
   * Returns a member that {@code pick} {@linkplain Pick#allows allows}, or null if there is none.
   * Called under the pool's lock, on any thread: it must neither block nor call the pool.
   */
  @Nullable Member pick(Pick pick);
}

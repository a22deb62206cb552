package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * What a picker knows about one choice. The library implements it, and reuses it: it is valid only
 * during the call that it was passed to, on that thread and under the pool's lock.
 */
public interface Pick {
  /** Whether the member may be returned: it is usable, and the request does not avoid it. */
  boolean allows(Member member);

  /** The request's key, for strategies that hash. */
  Optional<String> hashKey();

  /** Returns the value that the caller attached to the request under this key. */
  <T> Optional<T> attribute(Key<T> key);

  /**
   * The pool's randomness. A strategy that draws only from this makes the same choices for the same
   * seed.
   */
  RandomGenerator random();

  /** The pool's clock, in nanoseconds from an arbitrary origin. */
  long nanoTime();
}

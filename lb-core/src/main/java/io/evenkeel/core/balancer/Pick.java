package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.random.RandomGenerator;

/**
 * What a picker knows about one choice. The library implements it, and reuses it: it is valid only
 * during the call that it was passed to.
 */
public interface Pick {
  /** Whether the member may be returned: it is usable, and the request does not avoid it. */
  boolean allows(Member member);

  /** The pool's randomness. A strategy that draws only from this repeats under one seed. */
  RandomGenerator random();

  /** The pool's clock, in nanoseconds from an arbitrary origin. */
  long nanoTime();
}

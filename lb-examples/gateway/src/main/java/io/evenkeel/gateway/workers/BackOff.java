package io.evenkeel.gateway.workers;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** How long to wait before replacing a worker. One thread uses it. */
final class BackOff {
  private static final Duration SHORTEST = Duration.ofMillis(100);
  private static final Duration LONGEST = Duration.ofSeconds(30);

  /** A worker that lasts this long does not count as one that keeps dying. */
  private static final Duration STABLE = Duration.ofSeconds(30);

  private Duration next = SHORTEST;

  Duration after(Duration lifetime) {
    Duration pause = lifetime.compareTo(STABLE) >= 0 ? SHORTEST : next;
    next = Collections.min(List.of(pause.multipliedBy(2), LONGEST));
    return pause;
  }
}

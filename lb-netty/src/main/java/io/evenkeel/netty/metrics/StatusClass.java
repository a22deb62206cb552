package io.evenkeel.netty.metrics;

import io.evenkeel.netty.access.Access;
import java.util.List;

/** Maps a status to a tag. An upstream may send any number, so only the status class is used. */
final class StatusClass {
  static final List<String> NAMES = List.of("none", "1xx", "2xx", "3xx", "4xx", "5xx");

  private StatusClass() {}

  /**
   * The index in {@link #NAMES} of the status class. A status above 599 counts as 5xx, as it does
   * for clients.
   */
  static int of(Access access) {
    return Math.min(access.status().orElse(0) / 100, 5);
  }
}

package io.evenkeel.netty.dns;

import java.util.OptionalLong;

/** Times how long DNS has said, without a break, that something does not exist. */
final class Absence {
  private OptionalLong since = OptionalLong.empty();

  /** Notes that this round says so too, and returns whether that has held for long enough. */
  boolean confirm(Round round) {
    if (since.isEmpty()) {
      since = OptionalLong.of(round.startedAt);
    }
    return round.startedAt - since.getAsLong() >= round.dropAfter.toNanos();
  }

  /** Starts again, after records or an outage. A server that restarts may briefly know no name. */
  void reset() {
    since = OptionalLong.empty();
  }
}

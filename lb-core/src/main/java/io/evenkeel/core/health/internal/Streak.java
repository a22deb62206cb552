package io.evenkeel.core.health.internal;

/**
 * A count of faults in a row. It has two parts, because the start of a response resets only the
 * first. An upstream that always breaks off its responses then still has a streak.
 */
final class Streak {

  private long beforeResponse;
  private long afterResponse;

  long length() {
    return beforeResponse + afterResponse;
  }

  void add(boolean responded) {
    if (responded) {
      afterResponse++;
    } else {
      beforeResponse++;
    }
  }

  void responseBegan() {
    beforeResponse = 0;
  }

  /** The part before the response was reset when this response began. */
  void responseEnded() {
    afterResponse = 0;
  }

  void reset() {
    beforeResponse = 0;
    afterResponse = 0;
  }
}

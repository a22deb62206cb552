package io.evenkeel.core.health.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * How long a pool's members usually take to answer. The estimate falls fast and rises by bounded
 * steps, so that a few long polls do not hide a member that hangs. Guarded by the pool's lock.
 */
final class AnswerTime {

  private static final long UNKNOWN = -1;
  private static final int OVERDUE_FACTOR = 4;
  private static final long NEVER_OVERDUE = MILLISECONDS.toNanos(50);
  private static final long OVERDUE_IF_UNKNOWN = MILLISECONDS.toNanos(250);
  private static final long SMALLEST_STEP = MILLISECONDS.toNanos(1);

  private long usual = UNKNOWN;

  void add(long nanos) {
    if (usual == UNKNOWN) {
      usual = nanos;
    } else if (nanos < usual) {
      usual -= (usual - nanos) / 4;
    } else {
      usual += Math.min(nanos - usual, usual + SMALLEST_STEP) / 8;
    }
  }

  /** Whether the request has waited far longer for an answer than is usual. */
  boolean isOverdue(Admission request, long now) {
    long waited = now - request.grantedAt;
    if (usual == UNKNOWN) {
      // Relays of a one-way protocol are never answered, and some callers report no answers.
      return request.connected
          && request.progress == Admission.Progress.GRANTED
          && waited >= OVERDUE_IF_UNKNOWN;
    }
    return !request.hasResponded() && waited >= Math.max(NEVER_OVERDUE, OVERDUE_FACTOR * usual);
  }
}

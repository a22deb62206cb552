package io.evenkeel.core.pool;

/**
 * Signals that a pool could not grant a lease. It has no stack trace, because an overloaded pool
 * creates many. Immutable.
 */
public final class NoUpstreamException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean overload;

  NoUpstreamException(String pool, String cause, boolean overload) {
    super("pool " + pool + ": " + cause, null, false, false);
    this.overload = overload;
  }

  /**
   * True if the members were busy and the queue was full, the wait timed out or the deadline was
   * too close; false if no member could serve.
   */
  public boolean isOverload() {
    return overload;
  }
}

package io.evenkeel.core.pool;

/** A pool had no lease to give. It has no stack trace, since overload makes many. Immutable. */
public final class NoUpstreamException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean overload;

  NoUpstreamException(String pool, String cause, boolean overload) {
    super("pool " + pool + ": " + cause, null, false, false);
    this.overload = overload;
  }

  /** True if the members were busy and the queue was full or slow; false if none could serve. */
  public boolean isOverload() {
    return overload;
  }
}

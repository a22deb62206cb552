package io.evenkeel.netty.http;

/**
 * A route's condition is well-formed, but no request can meet it. Requests would silently skip the
 * route and its filters, so its builder refuses the condition. Immutable.
 */
public final class UnmatchableConditionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  UnmatchableConditionException(String condition, String cause) {
    super("no request can match " + condition + ": " + cause);
  }
}

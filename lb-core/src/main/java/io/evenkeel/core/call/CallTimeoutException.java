package io.evenkeel.core.call;

import io.evenkeel.core.internal.Text;
import java.time.Duration;

/**
 * Signals that a call had no result within its {@linkplain Invoker.Builder#timeout timeout}.
 * Immutable.
 */
public final class CallTimeoutException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CallTimeoutException(String pool, Duration timeout) {
    super("pool " + pool + ": no result in " + Text.of(timeout));
  }
}

package io.evenkeel.core.call;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Outcome;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a client's exception says of an attempt. Clients often wrap them, so causes count too.
 * Thread-safe.
 */
public final class Failures {
  /** A chain of causes may be a cycle. */
  private static final int MOST_CAUSES = 16;

  private Failures() {}

  /** Removes the wrapper that a dependent stage puts around a failure. */
  static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  /** Ends a lease whose work has failed, as an invoker with the default settings would. */
  public static void complete(Lease lease, Throwable failure) {
    if (!isUnsent(failure)) {
      lease.connected();
    }
    lease.complete(outcomeOf(failure));
  }

  /**
   * A timeout is {@link Outcome#TIMEOUT}, any other {@link IOException} is {@link Outcome#FAILURE},
   * and the rest, with an interruption, are {@link Outcome#CANCELLED}.
   */
  public static Outcome outcomeOf(Throwable failure) {
    if (anyCause(failure, InterruptedException.class::isInstance)) {
      return Outcome.CANCELLED;
    }
    if (!isUnsent(failure) && anyCause(failure, Failures::isTimeout)) {
      return Outcome.TIMEOUT;
    }
    return anyCause(failure, IOException.class::isInstance) ? Outcome.FAILURE : Outcome.CANCELLED;
  }

  /** Each client has its own exception for this, and they have only the name in common. */
  private static boolean isTimeout(Throwable failure) {
    return Stream.<Class<?>>iterate(failure.getClass(), Objects::nonNull, Class::getSuperclass)
        .anyMatch(type -> type.getName().endsWith("TimeoutException"));
  }

  /** Whether there never was a connection, so that the upstream cannot have acted. */
  static boolean isUnsent(Throwable failure) {
    return anyCause(
        failure,
        it ->
            it instanceof ConnectException
                || it instanceof NoRouteToHostException
                || it instanceof UnknownHostException
                // A blocking socket tells its two timeouts apart only in words.
                || (it instanceof SocketTimeoutException
                    && "connect timed out".equalsIgnoreCase(it.getMessage())));
  }

  private static boolean anyCause(Throwable failure, Predicate<Throwable> test) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .anyMatch(test);
  }
}

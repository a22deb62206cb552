package io.evenkeel.core.call;

import io.evenkeel.core.upstream.Outcome;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the JDK's exceptions say of an attempt. Clients often wrap them, so causes count too. */
final class Failures {
  /** A chain of causes may be a cycle. */
  private static final int MOST_CAUSES = 16;

  private Failures() {}

  /** Removes the wrapper that a dependent stage puts around a failure. */
  static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  static Outcome outcomeOf(Throwable failure) {
    if (!isUnsent(failure) && anyCause(failure, Failures::isTimeout)) {
      return Outcome.TIMEOUT;
    }
    return anyCause(failure, IOException.class::isInstance) ? Outcome.FAILURE : Outcome.CANCELLED;
  }

  /** The JDK's HTTP client is matched by name, so that this module need not require it. */
  private static boolean isTimeout(Throwable failure) {
    return failure instanceof TimeoutException
        || failure instanceof SocketTimeoutException
        || failure.getClass().getName().equals("java.net.http.HttpTimeoutException");
  }

  /** Whether there never was a connection, so that the upstream cannot have acted. */
  static boolean isUnsent(Throwable failure) {
    return anyCause(
        failure,
        it ->
            it instanceof ConnectException
                || it instanceof NoRouteToHostException
                || it instanceof UnknownHostException);
  }

  private static boolean anyCause(Throwable failure, Predicate<Throwable> test) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .anyMatch(test);
  }
}

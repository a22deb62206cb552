package io.evenkeel.gateway.workers;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletionException;

/** Failures as the operator reads them. */
final class Failures {
  private Failures() {}

  static String message(Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException
            ? requireNonNullElse(failure.getCause(), failure)
            : failure;
    return requireNonNullElse(cause.getMessage(), cause.toString());
  }
}

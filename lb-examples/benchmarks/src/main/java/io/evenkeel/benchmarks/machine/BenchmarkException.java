package io.evenkeel.benchmarks.machine;

/** A failure whose message tells the user all there is to know, so no stack trace is shown. */
public final class BenchmarkException extends RuntimeException {
  public BenchmarkException(String message) {
    super(message);
  }

  public BenchmarkException(String message, Throwable cause) {
    super(message, cause);
  }
}

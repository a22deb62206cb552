package io.evenkeel.core.testing.simulation;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.testing.VirtualTime;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The simulation's event queue. An exception from an event ends the run, whereas a plain scheduler
 * would hide it in a future.
 */
final class Events {
  final VirtualTime time = new VirtualTime();
  private @Nullable Throwable failure;

  long now() {
    return time.nanoTime();
  }

  Future<?> at(long due, Runnable event) {
    return time.schedule(() -> guard(event), due - now(), NANOSECONDS);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the guard keeps any failure
  void post(long due, Runnable event) {
    at(due, event);
  }

  /** Runs the event now, and keeps its failure for {@link #advanceTo}. */
  void guard(Runnable event) {
    try {
      event.run();
    } catch (RuntimeException | Error thrown) {
      failure = requireNonNullElse(failure, thrown);
    }
  }

  void advanceTo(long due) {
    time.advance(Duration.ofNanos(due - now()));
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (failure instanceof Error error) {
      throw error;
    }
  }
}

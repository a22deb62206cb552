package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Tracks the application's function in one stage of a {@link LeaseFuture}. The JDK silently skips
 * the function of a stage that is already complete, and silently drops the result of one that was
 * running. Either may lose the lease. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored") // the actions do not throw
final class StageFunction {
  /** Set by whichever comes first: the function's start, or {@link #skip}. */
  private final AtomicBoolean decided = new AtomicBoolean();

  /** Completes when the function has ended, with whether the lease may have left its hands. */
  private final CompletableFuture<Boolean> passedOn = new CompletableFuture<>();

  /** Keeps the function from starting. Returns false if it has started or was skipped before. */
  boolean skip() {
    return decided.compareAndSet(false, true);
  }

  /**
   * Runs the action when the function has thrown, or has made a result that may hold the lease. A
   * function that ends without a result has kept the lease.
   */
  void onResult(Runnable action) {
    passedOn.thenAccept(
        passed -> {
          if (passed) {
            action.run();
          }
        });
  }

  <A, R> Function<A, R> function(Function<? super A, ? extends R> fn) {
    requireNonNull(fn);
    return value -> ended(call(() -> fn.apply(value)));
  }

  <A, B, R> BiFunction<A, B, R> biFunction(BiFunction<? super A, ? super B, ? extends R> fn) {
    requireNonNull(fn);
    return (first, second) -> ended(call(() -> fn.apply(first, second)));
  }

  /** The function counts as running until the stage that it returns is complete. */
  <A, R> Function<A, CompletionStage<R>> composer(
      Function<? super A, ? extends CompletionStage<R>> fn) {
    requireNonNull(fn);
    return value -> {
      CompletionStage<R> inner = call(() -> requireNonNull(fn.apply(value)));
      inner.whenComplete((result, failure) -> passedOn.complete(result != null || failure != null));
      return inner;
    };
  }

  <A> Consumer<A> consumer(Consumer<? super A> fn) {
    requireNonNull(fn);
    return value -> run(() -> fn.accept(value), false);
  }

  <A, B> BiConsumer<A, B> biConsumer(BiConsumer<? super A, ? super B> fn) {
    requireNonNull(fn);
    return (first, second) -> run(() -> fn.accept(first, second), false);
  }

  /** For {@code whenComplete}, whose stage has the same result as its parent. */
  <A> BiConsumer<A, Throwable> observer(BiConsumer<? super A, ? super Throwable> fn) {
    requireNonNull(fn);
    return (value, failure) -> run(() -> fn.accept(value, failure), true);
  }

  private void run(Runnable action, boolean passesOn) {
    passedOn.complete(
        call(
            () -> {
              action.run();
              return passesOn;
            }));
  }

  private <R> R call(Supplier<R> body) {
    if (!decided.compareAndSet(false, true)) {
      throw new CancellationException(); // the stage is complete, so nobody sees this
    }
    try {
      return body.get();
    } catch (Throwable failure) {
      passedOn.complete(true);
      throw failure;
    }
  }

  private <R> R ended(R result) {
    passedOn.complete(result != null);
    return result;
  }
}

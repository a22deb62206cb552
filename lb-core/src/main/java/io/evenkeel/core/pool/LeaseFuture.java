package io.evenkeel.core.pool;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The future of {@link UpstreamPool#acquire}, or a stage derived from it. Thread-safe.
 *
 * <p>A plain future never tells its source that its caller has left, so the lease would go to
 * nobody. Here a caller that gives up on any stage cancels the wait. If the lease has already been
 * granted, it is closed once no function is working with it.
 */
final class LeaseFuture<T> extends CompletableFuture<T> {
  /** What all the stages of one wait share. */
  private static final class Root {
    final LeaseFuture<Lease> future = new LeaseFuture<>(this, null);

    /** Whether a blocking call has returned a result, whose caller then owns the lease. */
    volatile boolean received;

    void closeLease() {
      Lease lease = future.isCompletedExceptionally() ? null : future.getNow(null);
      if (lease != null && !received) {
        lease.close();
      }
    }
  }

  private final Root root;
  private final @Nullable LeaseFuture<?> parent;

  /** The function that computes this stage. Null if no function is given the parent's result. */
  private volatile @Nullable StageFunction function;

  /** Whether a function of a later stage is given this stage's result. */
  private volatile boolean observed;

  private LeaseFuture(Root root, @Nullable LeaseFuture<?> parent) {
    this.root = root;
    this.parent = parent;
  }

  static CompletableFuture<Lease> create() {
    return new Root().future;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new LeaseFuture<>(root, this);
  }

  /** The JDK's minimal stage would make plain futures again. */
  @Override
  public CompletionStage<T> minimalCompletionStage() {
    return copy();
  }

  // Giving up by no longer blocking.

  @Override
  public T get() throws InterruptedException, ExecutionException {
    try {
      return received(super.get());
    } catch (InterruptedException interrupted) {
      stopBlocking();
      throw interrupted;
    }
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      return received(super.get(timeout, unit));
    } catch (InterruptedException interrupted) {
      stopBlocking();
      throw interrupted;
    } catch (TimeoutException late) {
      if (!root.future.cancel(false) && isDone()) {
        return received(super.get()); // it came at the last moment
      }
      stopBlocking();
      throw late;
    }
  }

  @Override
  public T join() {
    return received(super.join());
  }

  private T received(T result) {
    root.received = true;
    return result;
  }

  private void stopBlocking() {
    if (root.future.cancel(false)) {
      return;
    }
    // The lease was granted. Functions go on with it, as they would in a plain future.
    afterwards(
        (result, failure) -> {
          boolean dropped = !observed && (result != null || failure != null);
          if (dropped || result instanceof Lease) {
            root.closeLease();
          }
        });
  }

  // Giving up by completing a stage. orTimeout and completeOnTimeout call these methods, and the
  // JDK's own completion of a dependent stage does not.

  @Override
  public boolean complete(T value) {
    return giveUpIf(super.complete(value));
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    return giveUpIf(super.completeExceptionally(failure));
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return giveUpIf(super.cancel(mayInterruptIfRunning));
  }

  private boolean giveUpIf(boolean completedByCaller) {
    if (!completedByCaller || parent == null || root.future.cancel(false)) {
      return completedByCaller;
    }
    StageFunction own = function;
    if (own == null || own.skip()) {
      parent.afterwards((dropped, failure) -> root.closeLease());
    } else {
      own.onResult(root::closeLease);
    }
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the actions do not throw
  private void afterwards(BiConsumer<? super T, ? super Throwable> action) {
    super.whenComplete(action);
  }

  /** Makes a dependent stage whose function reports whether it has been given this result. */
  private <U> CompletableFuture<U> derive(Function<StageFunction, CompletableFuture<U>> maker) {
    observed = true;
    StageFunction next = new StageFunction();
    LeaseFuture<U> stage = (LeaseFuture<U>) maker.apply(next);
    stage.function = next;
    stage.afterwards(
        (result, failure) -> {
          if (!isDone()) {
            root.future.cancel(false); // the other side of an "either" came first
          } else if (!isCompletedExceptionally() && next.skip()) {
            root.closeLease(); // the executor refused the function, or the other of "both" failed
          }
        });
    return stage;
  }

  // Every method that gives the result to a function.

  @Override
  public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> fn) {
    return derive(next -> super.thenApply(next.function(fn)));
  }

  @Override
  public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> fn) {
    return derive(next -> super.thenApplyAsync(next.function(fn)));
  }

  @Override
  public <U> CompletableFuture<U> thenApplyAsync(
      Function<? super T, ? extends U> fn, Executor executor) {
    return derive(next -> super.thenApplyAsync(next.function(fn), executor));
  }

  @Override
  public CompletableFuture<Void> thenAccept(Consumer<? super T> fn) {
    return derive(next -> super.thenAccept(next.consumer(fn)));
  }

  @Override
  public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> fn) {
    return derive(next -> super.thenAcceptAsync(next.consumer(fn)));
  }

  @Override
  public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> fn, Executor executor) {
    return derive(next -> super.thenAcceptAsync(next.consumer(fn), executor));
  }

  @Override
  public <U> CompletableFuture<U> thenCompose(
      Function<? super T, ? extends CompletionStage<U>> fn) {
    return derive(next -> super.thenCompose(next.composer(fn)));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> fn) {
    return derive(next -> super.thenComposeAsync(next.composer(fn)));
  }

  @Override
  public <U> CompletableFuture<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> fn, Executor executor) {
    return derive(next -> super.thenComposeAsync(next.composer(fn), executor));
  }

  @Override
  public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> fn) {
    return derive(next -> super.handle(next.biFunction(fn)));
  }

  @Override
  public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> fn) {
    return derive(next -> super.handleAsync(next.biFunction(fn)));
  }

  @Override
  public <U> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> fn, Executor executor) {
    return derive(next -> super.handleAsync(next.biFunction(fn), executor));
  }

  @Override
  public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> fn) {
    return derive(next -> super.whenComplete(next.observer(fn)));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> fn) {
    return derive(next -> super.whenCompleteAsync(next.observer(fn)));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> fn, Executor executor) {
    return derive(next -> super.whenCompleteAsync(next.observer(fn), executor));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombine(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
    return derive(next -> super.thenCombine(other, next.biFunction(fn)));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
    return derive(next -> super.thenCombineAsync(other, next.biFunction(fn)));
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombineAsync(
      CompletionStage<? extends U> other,
      BiFunction<? super T, ? super U, ? extends V> fn,
      Executor executor) {
    return derive(next -> super.thenCombineAsync(other, next.biFunction(fn), executor));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBoth(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> fn) {
    return derive(next -> super.thenAcceptBoth(other, next.biConsumer(fn)));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> fn) {
    return derive(next -> super.thenAcceptBothAsync(other, next.biConsumer(fn)));
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> fn, Executor executor) {
    return derive(next -> super.thenAcceptBothAsync(other, next.biConsumer(fn), executor));
  }

  @Override
  public <U> CompletableFuture<U> applyToEither(
      CompletionStage<? extends T> other, Function<? super T, U> fn) {
    return derive(next -> super.applyToEither(other, next.function(fn)));
  }

  @Override
  public <U> CompletableFuture<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> fn) {
    return derive(next -> super.applyToEitherAsync(other, next.function(fn)));
  }

  @Override
  public <U> CompletableFuture<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> fn, Executor executor) {
    return derive(next -> super.applyToEitherAsync(other, next.function(fn), executor));
  }

  @Override
  public CompletableFuture<Void> acceptEither(
      CompletionStage<? extends T> other, Consumer<? super T> fn) {
    return derive(next -> super.acceptEither(other, next.consumer(fn)));
  }

  @Override
  public CompletableFuture<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> fn) {
    return derive(next -> super.acceptEitherAsync(other, next.consumer(fn)));
  }

  @Override
  public CompletableFuture<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> fn, Executor executor) {
    return derive(next -> super.acceptEitherAsync(other, next.consumer(fn), executor));
  }
}

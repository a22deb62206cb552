package io.evenkeel.core.call;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.call.internal.RetryBudget;
import io.evenkeel.core.internal.CallingThreadScheduler;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls to a pool's members with any client library.
 *
 * <pre>{@code
 * Invoker<HttpResponse<?>> orders = Invoker.<HttpResponse<?>>builder(pool)
 *     .classify(response -> Outcome.ofHttpStatus(response.statusCode()))
 *     .build();
 * HttpResponse<String> response = orders.idempotent()
 *     .call(lease -> http.send(requestTo(lease.upstream()), BodyHandlers.ofString()));
 * }</pre>
 *
 * <p>A call that could not connect goes to another member. An {@linkplain #idempotent() idempotent}
 * one also does after a {@link Outcome#FAILURE}, and within the retry budget after {@link
 * Outcome#UNAVAILABLE} or {@link Outcome#TIMEOUT}. It is hedged if the pool has {@link Hedging}.
 * When no attempt succeeds, the caller gets the last one's result or exception. Thread-safe.
 *
 * @param <R> the type of the results that it can classify
 */
public final class Invoker<R extends @Nullable Object> {
  /**
   * One attempt of a blocking call.
   *
   * @param <T> the result
   * @param <E> the checked exception, if there is one
   */
  @FunctionalInterface
  public interface BlockingCall<T extends @Nullable Object, E extends Exception> {
    /**
     * Calls the lease's upstream. It runs on the caller's thread, or on the invoker's executor if
     * it has one. The invoker ends the lease.
     */
    T call(Lease lease) throws E, InterruptedException;
  }

  private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  private final CallSettings<R> settings;
  private final boolean idempotent;

  private Invoker(CallSettings<R> settings, boolean idempotent) {
    this.settings = settings;
    this.idempotent = idempotent;
  }

  /** Returns a builder for calls to this pool. */
  public static <R extends @Nullable Object> Builder<R> builder(UpstreamPool pool) {
    return new Builder<>(pool);
  }

  /**
   * Returns an invoker for calls that are safe to make twice, such as reads. It shares this one's
   * settings and budget.
   */
  public Invoker<R> idempotent() {
    return new Invoker<>(settings, true);
  }

  /** As {@link #call(LeaseRequest, BlockingCall)}, for a call that any member may serve. */
  public <T extends R, E extends Exception> T call(BlockingCall<T, E> call)
      throws E, InterruptedException {
    return call(LeaseRequest.any(), call);
  }

  /**
   * Makes the call and waits for its result. Never do this on an event loop.
   *
   * @throws E what the last attempt threw
   * @throws io.evenkeel.core.pool.NoUpstreamException if no attempt could be made
   * @throws CallTimeoutException if the invoker's timeout passes
   */
  @SuppressWarnings("unchecked") // the call throws no checked exception but E and interruption
  public <T extends R, E extends Exception> T call(LeaseRequest request, BlockingCall<T, E> call)
      throws E, InterruptedException {
    CallingThreadScheduler scheduler = new CallingThreadScheduler();
    CompletableFuture<T> result =
        new Call<T>(settings, idempotent, request, scheduler, lease -> run(call, lease)).start();
    scheduler.await(result, FOREVER);
    try {
      return result.join();
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof Error error) {
        throw error;
      }
      throw (E) requireNonNull(failure.getCause());
    }
  }

  private <T extends R> CompletableFuture<T> run(BlockingCall<T, ?> call, Lease lease) {
    CompletableFuture<T> attempt = new CompletableFuture<>();
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              try {
                T value = call.call(lease);
                if (!attempt.complete(value)) {
                  settings.discard(value);
                }
              } catch (Throwable failure) {
                attempt.completeExceptionally(failure);
              }
            },
            true);
    attempt.whenComplete(
        (value, failure) -> {
          if (attempt.isCancelled()) {
            task.cancel(true);
          }
        });
    settings.executor().execute(task);
    return attempt;
  }

  /** As {@link #callAsync(LeaseRequest, Function)}, for a call that any member may serve. */
  public <T extends R> CompletableFuture<T> callAsync(Function<Lease, CompletionStage<T>> call) {
    return callAsync(LeaseRequest.any(), call);
  }

  /**
   * Starts the call. Cancelling the returned future, or completing it as {@code orTimeout} does,
   * cancels the attempts.
   *
   * @param call starts one attempt at the lease's upstream, on any thread and without blocking. If
   *     its stage is a {@link Future}, that is cancelled when the attempt is no longer wanted.
   * @return the result, or the failure as for {@link #call(LeaseRequest, BlockingCall)}
   * @throws IllegalStateException if the invoker has no scheduler
   */
  public <T extends R> CompletableFuture<T> callAsync(
      LeaseRequest request, Function<Lease, CompletionStage<T>> call) {
    ScheduledExecutorService scheduler = settings.scheduler();
    if (scheduler == null) {
      throw new IllegalStateException("callAsync needs the invoker to be built with a scheduler");
    }
    return new Call<T>(settings, idempotent, request, scheduler, requireNonNull(call)).start();
  }

  /**
   * Collects the settings. Not thread-safe.
   *
   * @param <R> the type of the results that it can classify
   */
  public static final class Builder<R extends @Nullable Object> {
    private final UpstreamPool pool;
    private Function<? super R, Outcome> results = result -> Outcome.SUCCESS;
    private Function<Throwable, Outcome> failures = Failures::outcomeOf;
    private Consumer<? super R> discard = result -> {};
    private int attempts = 3;
    private double retryBudget = 0.2;
    private Duration timeout = Duration.ZERO;
    private @Nullable ScheduledExecutorService scheduler;
    private Executor executor = Runnable::run;

    private Builder(UpstreamPool pool) {
      this.pool = requireNonNull(pool);
    }

    /** What a result says of its upstream. Default: every result is a success. */
    public Builder<R> classify(Function<? super R, Outcome> outcomes) {
      results = requireNonNull(outcomes);
      return this;
    }

    /**
     * What an exception says of its upstream. By default this is {@link Failures#outcomeOf}. An
     * exception that is {@link Outcome#CANCELLED} is never retried.
     */
    public Builder<R> classifyFailures(Function<Throwable, Outcome> outcomes) {
      failures = requireNonNull(outcomes);
      return this;
    }

    /**
     * Receives each result that the caller will not get, such as a 503 that was retried, so that
     * its body can be closed. Called on any thread. Default: nothing.
     */
    public Builder<R> onDiscard(Consumer<? super R> release) {
      discard = requireNonNull(release);
      return this;
    }

    /** How often one call may be tried, the first time and hedges included. Default 3. */
    public Builder<R> attempts(int attempts) {
      this.attempts = Checks.between("attempts", 1, 100, attempts);
      return this;
    }

    /**
     * How many retries after {@link Outcome#UNAVAILABLE} or {@link Outcome#TIMEOUT} each call
     * earns. Twenty can be saved up. Default 0.2.
     */
    public Builder<R> retryBudget(double perCall) {
      retryBudget = Checks.fraction("the retry budget", perCall);
      return this;
    }

    /**
     * Bounds a call with all its waits and attempts, and is its {@linkplain
     * LeaseRequest#withDeadline deadline} in the queue. It cannot stop an attempt that runs on the
     * caller's own thread. Default: no bound.
     */
    public Builder<R> timeout(Duration total) {
      timeout = Checks.positive("the timeout", total);
      return this;
    }

    /** Runs the timers of asynchronous calls, which need it. It is never shut down. */
    public Builder<R> scheduler(ScheduledExecutorService scheduler) {
      this.scheduler = requireNonNull(scheduler);
      return this;
    }

    /**
     * Runs the attempts of blocking calls, and has those that are no longer wanted interrupted. It
     * is never shut down. By default they run on the caller's thread, one at a time, and so are not
     * hedged.
     */
    public Builder<R> executor(Executor executor) {
      this.executor = requireNonNull(executor);
      return this;
    }

    /** Makes an invoker with the current settings. It holds nothing that needs closing. */
    public Invoker<R> build() {
      return new Invoker<>(
          new CallSettings<>(
              pool,
              results,
              failures,
              discard,
              attempts,
              new RetryBudget(),
              retryBudget,
              timeout,
              scheduler,
              executor),
          false);
    }
  }
}

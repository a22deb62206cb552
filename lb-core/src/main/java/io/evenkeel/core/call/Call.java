package io.evenkeel.core.call;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.call.internal.Repeats;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call with all its attempts. Its events come from any thread, and {@link #submit} runs them
 * one at a time, so the state needs no lock.
 */
final class Call<T extends @Nullable Object> extends Repeats {
  private record Attempt(Lease lease, CompletionStage<?> stage) {}

  private final CallSettings<? super T> settings;
  private final boolean idempotent;
  private final ScheduledExecutorService scheduler;
  private final Function<Lease, CompletionStage<T>> work;
  private final CompletableFuture<T> result = new CompletableFuture<>();

  private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();
  private final AtomicInteger pendingEvents = new AtomicInteger();

  /** Oldest first. */
  private final List<Attempt> open = new ArrayList<>();

  private @Nullable Future<?> leaseWait;
  private @Nullable Future<?> hedgeTimer;
  private @Nullable ScheduledFuture<?> deadline;

  Call(
      CallSettings<? super T> settings,
      boolean idempotent,
      LeaseRequest request,
      ScheduledExecutorService scheduler,
      Function<Lease, CompletionStage<T>> work) {
    super(requireNonNull(request), settings.attempts());
    this.settings = settings;
    this.idempotent = idempotent;
    this.scheduler = scheduler;
    this.work = work;
  }

  CompletableFuture<T> start() {
    settings.budget().earn(settings.retriesPerCall());
    result.whenComplete((value, failure) -> submit(this::stop));
    submit(
        () -> {
          if (!settings.timeout().isZero()) {
            deadline = after(settings.timeout().toNanos(), this::timeOut);
          }
          acquire(() -> {}, this::fail);
        });
    return result;
  }

  @Override
  protected UpstreamPool pool() {
    return settings.pool();
  }

  @Override
  protected List<Lease> openLeases() {
    return open.stream().map(Attempt::lease).toList();
  }

  @Override
  protected boolean isRepeatable() {
    return idempotent && timeLeft() > 0;
  }

  private long timeLeft() {
    return deadline == null ? Long.MAX_VALUE : Math.max(0, deadline.getDelay(NANOSECONDS));
  }

  // Starting attempts.

  private void acquire(Runnable onLeased, Consumer<Throwable> onRefusal) {
    LeaseRequest timed =
        deadline == null ? request : request.withDeadline(Duration.ofNanos(timeLeft()));
    CompletableFuture<Lease> wait = pool().acquire(timed, scheduler);
    leaseWait = wait;
    wait.whenComplete(
        (lease, refusal) ->
            submit(
                () -> {
                  leaseWait = null;
                  if (refusal == null) {
                    onLeased.run();
                    send(lease);
                  } else {
                    onRefusal.accept(Failures.unwrap(refusal));
                  }
                }));
  }

  private void send(Lease lease) {
    if (attemptsLeft < 0 || result.isDone()) {
      lease.close();
      return;
    }
    attemptsLeft--;
    CompletionStage<T> stage;
    try {
      stage = requireNonNull(work.apply(lease), "the call returned no stage");
    } catch (Throwable failure) {
      stage = CompletableFuture.failedFuture(failure);
    }
    Attempt attempt = new Attempt(lease, stage);
    open.add(attempt);
    stage.whenComplete((value, failure) -> submit(() -> onEnd(attempt, value, failure)));
    scheduleHedge();
  }

  private void scheduleHedge() {
    cancel(hedgeTimer);
    long nanos = nanosUntilHedge(open.get(0).lease);
    hedgeTimer = nanos < 0 ? null : after(nanos, this::hedge);
  }

  private void hedge() {
    if (!open.isEmpty()) {
      Lease other = leaseForHedge(open.get(0).lease);
      if (other == null) {
        scheduleHedge();
      } else {
        send(other);
      }
    }
  }

  // The end of an attempt.

  private void onEnd(Attempt attempt, T value, @Nullable Throwable wrapped) {
    Throwable failure = wrapped == null ? null : Failures.unwrap(wrapped);
    Runnable discard = failure == null ? () -> settings.discard(value) : () -> {};
    Runnable deliver = failure == null ? () -> succeed(value) : () -> fail(failure);
    if (!open.contains(attempt)) {
      discard.run();
      return;
    }
    Outcome outcome;
    try {
      outcome =
          failure == null ? settings.results().apply(value) : settings.failures().apply(failure);
      requireNonNull(outcome, "the classifier returned no outcome");
    } catch (RuntimeException classifierFailure) {
      discard.run();
      throw classifierFailure;
    }
    boolean unsent = failure != null && Failures.isUnsent(failure);
    if (!unsent) {
      attempt.lease.connected();
    }
    open.remove(attempt);
    attempt.lease.complete(outcome);
    request = request.avoiding(attempt.lease.upstream());

    if (!outcome.isFault()) {
      deliver.run();
    } else if (!open.isEmpty()) {
      discard.run();
    } else if (outcome == Outcome.FAILURE && (unsent ? attemptsLeft > 0 : mayRepeat())) {
      // If no other member is left, the caller gets this failure and not the refusal.
      acquire(discard, refusal -> deliver.run());
    } else {
      Lease other = outcome == Outcome.ERROR ? null : leaseForRetry(settings.budget());
      if (other == null) {
        deliver.run();
      } else {
        discard.run();
        send(other);
      }
    }
  }

  // The end of the call. Its leases end before the caller hears of it.

  private void succeed(T value) {
    stop();
    if (!result.complete(value)) {
      settings.discard(value);
    }
  }

  private void fail(Throwable failure) {
    stop();
    result.completeExceptionally(failure);
  }

  private void timeOut() {
    // A later attempt had only part of the time, so it is not to blame.
    boolean hadAllTheTime = attemptsLeft == settings.attempts() - open.size();
    if (hadAllTheTime && !open.isEmpty()) {
      open.get(0).lease.connected();
      open.get(0).lease.complete(Outcome.TIMEOUT);
    }
    fail(new CallTimeoutException(pool().name(), settings.timeout()));
  }

  private void stop() {
    attemptsLeft = -1;
    cancel(leaseWait);
    cancel(hedgeTimer);
    cancel(deadline);
    List<Attempt> unwanted = List.copyOf(open);
    open.clear();
    unwanted.forEach(attempt -> attempt.lease.close());
    for (Attempt attempt : unwanted) {
      try {
        if (attempt.stage instanceof Future<?> running) {
          running.cancel(true);
        }
      } catch (UnsupportedOperationException minimalStage) {
        // Such a stage cannot be cancelled. Its result is discarded when it comes.
      }
    }
  }

  // Events.

  private ScheduledFuture<?> after(long nanos, Runnable event) {
    return scheduler.schedule(() -> submit(event), nanos, NANOSECONDS);
  }

  private static void cancel(@Nullable Future<?> future) {
    if (future != null) {
      future.cancel(false);
    }
  }

  /** Runs the event now, or leaves it to the thread that is running another. */
  private void submit(Runnable event) {
    events.add(event);
    if (pendingEvents.getAndIncrement() > 0) {
      return;
    }
    do {
      try {
        events.remove().run();
      } catch (RuntimeException | Error failure) {
        fail(failure);
      }
    } while (pendingEvents.decrementAndGet() > 0);
  }
}

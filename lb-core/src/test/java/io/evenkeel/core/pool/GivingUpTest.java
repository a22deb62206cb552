package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.pool;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.function.Function.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** However a caller stops waiting for a lease, the slot is not lost. */
@SuppressWarnings("FutureReturnValueIgnored") // dropping futures is what is tested
class GivingUpTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool = pool(time, "a").maxInFlight(1).queueSize(1).build();
  private final Member member = pool.members().get(0);

  interface Chain extends Function<CompletableFuture<Lease>, CompletableFuture<?>> {}

  interface Way {
    void giveUp(CompletableFuture<?> stage) throws Exception;
  }

  static List<Named<Chain>> chains() {
    return List.of(
        named("itself", wait -> wait),
        named("toCompletableFuture", CompletableFuture::toCompletableFuture),
        named("copy", CompletableFuture::copy),
        named("minimal", wait -> wait.minimalCompletionStage().toCompletableFuture()),
        named("thenApply", wait -> wait.thenApply(Optional::of)),
        named("thenApplyAsync", wait -> wait.thenApplyAsync(identity(), Runnable::run)),
        named("thenAccept", wait -> wait.thenAccept(Lease::close)),
        named("thenCompose", wait -> wait.thenCompose(CompletableFuture::completedFuture)),
        named("handle", wait -> wait.handle((lease, failure) -> lease)),
        named("whenComplete", wait -> wait.whenComplete((lease, failure) -> {})),
        named("exceptionally", wait -> wait.exceptionally(failure -> null)),
        named("thenCombine", wait -> wait.thenCombine(completedFuture(1), (lease, one) -> lease)),
        named("three stages", wait -> wait.thenApply(identity()).copy().thenApply(Optional::of)),
        named(
            "beside an observer",
            wait -> {
              wait.whenComplete((lease, failure) -> {});
              return wait.thenApply(identity());
            }));
  }

  static List<Named<Way>> ways() {
    return List.of(
        named(
            "timed get",
            stage ->
                assertThatThrownBy(() -> stage.get(1, NANOSECONDS))
                    .isInstanceOf(TimeoutException.class)),
        named(
            "interrupted get",
            stage -> {
              Thread.currentThread().interrupt();
              assertThatThrownBy(stage::get).isInstanceOf(InterruptedException.class);
            }),
        named(
            "interrupted timed get",
            stage -> {
              Thread.currentThread().interrupt();
              assertThatThrownBy(() -> stage.get(1, SECONDS))
                  .isInstanceOf(InterruptedException.class);
            }),
        named("cancel", stage -> stage.cancel(true)),
        named("orTimeout", stage -> awaitTimer(stage.orTimeout(1, MILLISECONDS))),
        named(
            "completeOnTimeout",
            stage -> awaitTimer(stage.completeOnTimeout(null, 1, MILLISECONDS))));
  }

  /** The JDK runs all timeouts on one thread, so a later one ends after this stage's has. */
  private static void awaitTimer(CompletableFuture<?> stage) {
    new CompletableFuture<>().completeOnTimeout(null, 2, MILLISECONDS).join();
    assertThat(stage).isDone();
  }

  static Stream<Arguments> chainsAndWays() {
    return chains().stream().flatMap(chain -> ways().stream().map(it -> Arguments.of(chain, it)));
  }

  private CompletableFuture<Lease> acquire() {
    return pool.acquire(LeaseRequest.any(), time);
  }

  @ParameterizedTest
  @MethodSource("chainsAndWays")
  void aCallerThatGivesUpLeavesTheQueue(Chain chain, Way way) throws Exception {
    Lease running = pool.tryAcquire().orElseThrow();
    way.giveUp(chain.apply(acquire()));

    CompletableFuture<Lease> next = acquire();
    running.close();
    time.runDue();

    assertThat(next).isCompleted();
  }

  @ParameterizedTest
  @MethodSource("chainsAndWays")
  void aLeaseOnItsWayIsClosed(Chain chain, Way way) throws Exception {
    Lease running = pool.tryAcquire().orElseThrow();
    CompletableFuture<?> stage = chain.apply(acquire());
    running.close();
    way.giveUp(stage);
    time.runDue();

    assertThat(member.inFlight()).isZero();
  }

  @ParameterizedTest
  @MethodSource("ways")
  void aLeaseThatWaitsForABusyExecutorIsClosed(Way way) throws Exception {
    way.giveUp(acquire().thenApplyAsync(identity(), time).thenApplyAsync(Optional::of, time));
    time.runDue();

    assertThat(member.inFlight()).isZero();
  }

  @ParameterizedTest
  @MethodSource("ways")
  void aFunctionKeepsItsLeaseUntilItsResultIsDropped(Way way) throws Exception {
    CompletableFuture<String> connect = new CompletableFuture<>();
    way.giveUp(acquire().thenCompose(lease -> connect.thenApply(done -> List.of(lease))));
    assertThat(member.inFlight()).isOne();

    connect.complete("connected");
    assertThat(member.inFlight()).isZero();
  }

  @ParameterizedTest
  @MethodSource("ways")
  void aCallInProgressStillReportsItsOutcome(Way way) throws Exception {
    CompletableFuture<Outcome> call = new CompletableFuture<>();
    way.giveUp(acquire().thenCompose(lease -> call.thenAccept(lease::complete)));
    call.complete(Outcome.FAILURE);

    assertThat(pool.explain().get(0).faults()).isOne();
  }

  @Test
  void aConsumerThatHasStartedOwnsTheLease() {
    AtomicReference<CompletableFuture<?>> stage = new AtomicReference<>();
    List<Lease> kept = new ArrayList<>();
    stage.set(
        acquire()
            .thenAcceptAsync(
                lease -> {
                  stage.get().cancel(false);
                  kept.add(lease);
                },
                time));
    time.runDue();

    assertThat(kept).hasSize(1);
    assertThat(member.inFlight()).isOne();
  }

  @Test
  void aLeaseThatWasReceivedStaysWithItsCaller() {
    CompletableFuture<Lease> wait = acquire();
    try (Lease lease = wait.join()) {
      assertThat(wait.cancel(false)).isFalse();
      wait.thenApplyAsync(identity(), time).cancel(false);

      assertThat(lease.member().inFlight()).isOne();
    }
  }

  @Test
  void aTimeoutByEitherEndsTheWait() {
    Lease running = pool.tryAcquire().orElseThrow();
    CompletableFuture<Lease> timeout = new CompletableFuture<>();
    acquire().applyToEither(timeout, identity());
    timeout.completeExceptionally(new TimeoutException());
    running.close();
    time.runDue();

    assertThat(member.inFlight()).isZero();
  }

  @Test
  void aLeaseThatReachesNoFunctionIsClosed() {
    acquire()
        .thenAcceptAsync(
            Lease::close,
            task -> {
              throw new RejectedExecutionException();
            });
    assertThat(member.inFlight()).isZero();

    acquire().thenCombine(CompletableFuture.failedFuture(new Exception()), (lease, no) -> lease);
    assertThat(member.inFlight()).isZero();
  }

  @Test
  @Timeout(30)
  void aLeaseThatIsDroppedOutOfSightIsClosedOnceItIsGarbage() {
    Lease running = pool.tryAcquire().orElseThrow();
    CompletableFuture.anyOf(acquire(), new CompletableFuture<>()).cancel(false);
    running.close();
    time.runDue();
    assertThat(member.inFlight()).isOne();

    while (pool.tryAcquire().isEmpty() && !Thread.currentThread().isInterrupted()) {
      System.gc();
    }
    assertThat(pool.explain().get(0).completed()).isEqualTo(2);
  }

  @Test
  void aGrantThatRacesWithGivingUpIsReceivedOrClosed() throws Exception {
    ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
    try {
      UpstreamPool shared = pool(time, "a").maxInFlight(1).build();
      List<CompletableFuture<Lease>> reachable = new ArrayList<>();
      for (int round = 0; round < 3000; round++) {
        Lease running = shared.acquire(LeaseRequest.any(), threads).get(10, SECONDS);
        CompletableFuture<Lease> wait = shared.acquire(LeaseRequest.any(), threads);
        reachable.add(wait); // so that the garbage collector cannot hide a leak
        CompletableFuture<Lease> stage =
            round % 3 == 0 ? wait : wait.thenApplyAsync(identity(), threads).copy();
        threads.execute(running::close);
        if (round % 2 == 0) {
          stage.orTimeout(round % 200 * 500L, NANOSECONDS);
        }
        try {
          stage.get(round % 300 * 500L, NANOSECONDS).close();
        } catch (TimeoutException | ExecutionException | CancellationException gaveUp) {
          // The next round's first lease shows that the slot is free.
        }
      }
      assertThat(shared.acquire(LeaseRequest.any(), threads).get(10, SECONDS)).isNotNull();
      assertThat(reachable).allMatch(CompletableFuture::isDone);
    } finally {
      threads.shutdownNow();
    }
  }
}

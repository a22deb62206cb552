package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.testing.VirtualTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WaitQueueTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool = pool(time, "a").maxInFlight(1).queueSize(2).build();
  private final Lease running = pool.tryAcquire().orElseThrow();

  private CompletableFuture<Lease> acquire() {
    return pool.acquire(LeaseRequest.any(), time);
  }

  private static void assertRefused(CompletableFuture<Lease> wait, String why, boolean overload) {
    assertThat(wait).isDone();
    assertThatThrownBy(wait::join)
        .cause()
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(
            NoUpstreamException.class, none -> assertThat(none.isOverload()).isEqualTo(overload));
  }

  @Test
  void waitersAreServedInOrderAndBeforeNewRequests() {
    CompletableFuture<Lease> first = acquire();
    CompletableFuture<Lease> second = acquire();
    running.close();
    assertThat(pool.tryAcquire()).isEmpty();
    time.runDue();
    assertThat(first).isCompleted();
    assertThat(second).isNotDone();

    first.join().close();
    time.runDue();
    assertThat(second).isCompleted();
    assertThat(time.pendingTasks()).isZero();
  }

  @Test
  void aFullQueueRefusesAtOnceAndACancelledPlaceIsFree() {
    CompletableFuture<Lease> first = acquire();
    acquire();
    assertRefused(acquire(), "queue is full", true);
    first.cancel(false);
    assertThat(acquire()).isNotDone();
  }

  @Test
  void aWaitEndsAtItsTimeout() {
    CompletableFuture<Lease> wait = acquire();
    time.advance(ofMillis(4999));
    assertThat(wait).isNotDone();
    time.advance(ofMillis(1));
    assertRefused(wait, "busy for 5s", true);
  }

  @Test
  void aLeaseOnItsWayToACallerWhoGaveUpGoesToTheNext() {
    CompletableFuture<Lease> first = acquire();
    CompletableFuture<Lease> second = acquire();
    running.close();
    first.cancel(false);
    time.runDue();
    assertThat(second).isCompleted();
    assertThat(member(pool, "a").inFlight()).isOne();
  }

  @Test
  void aNewMemberServesTheQueue() {
    CompletableFuture<Lease> wait = acquire();
    pool.update(ups("a b"));
    time.runDue();
    assertThat(name(wait.join())).isEqualTo("b");
  }

  @Test
  void aWaiterThatAvoidsTheFreedMemberHoldsNobodyUp() {
    pool.update(ups("a b"));
    leaseOn(pool, "b");
    CompletableFuture<Lease> picky = pool.acquire(LeaseRequest.any().avoiding(up("a")), time);
    CompletableFuture<Lease> easy = acquire();
    running.close();
    time.runDue();
    assertThat(picky).isNotDone();
    assertThat(easy).isCompleted();
  }

  @Test
  void nobodyWaitsForAPoolWithoutMembers() {
    CompletableFuture<Lease> wait = acquire();
    pool.drain(up("a"));
    time.runDue();
    assertRefused(wait, "no upstream is available", false);
    assertRefused(acquire(), "no upstream is available", false);
  }

  @Test
  void closingFailsTheWaiters() {
    CompletableFuture<Lease> wait = acquire();
    pool.close();
    time.runDue();
    assertRefused(wait, "closed", false);
  }

  @Test
  @Tag("slow")
  void waitersWhoseSchedulerHasEndedLeakNoLeaseAndOverflowNoStack() {
    UpstreamPool deep = pool(time, "a").maxInFlight(1).queueSize(10_000).build();
    Lease first = deep.tryAcquire().orElseThrow();
    List<CompletableFuture<Lease>> waits =
        Stream.generate(() -> deep.acquire(LeaseRequest.any(), time)).limit(10_000).toList();
    time.shutdown();
    first.close();
    assertThat(waits).allMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(first.member().inFlight()).isZero();
  }

  @Test
  void aWaiterKeepsItsTimeoutThroughAReconfiguration() {
    CompletableFuture<Lease> early = acquire();
    pool.reconfigure(pool.toBuilder().queueTimeout(ofMillis(100)));
    CompletableFuture<Lease> late = acquire();

    time.advance(ofMillis(100));
    assertRefused(late, "busy for 100ms", true);
    assertThat(early).isNotDone();
    time.advance(ofMillis(4900));
    assertRefused(early, "busy for 5s", true);
  }

  @Test
  void aSmallerQueueKeepsThoseWhoWaitAndRefusesNewcomers() {
    CompletableFuture<Lease> early = acquire();
    pool.reconfigure(pool.toBuilder().queueSize(0));
    assertRefused(acquire(), "queue is full", true);
    running.close();
    time.runDue();
    assertThat(early).isCompleted();
  }

  @Test
  void aClosedPoolLetsNobodyWait() {
    pool.close();
    assertRefused(acquire(), "pool test: it is closed", false);
  }

  @Test
  void aCallerWhoseSchedulerHasEndedTakesNoPlace() {
    VirtualTime ended = new VirtualTime();
    ended.shutdown();
    assertThatThrownBy(() -> pool.acquire(LeaseRequest.any(), ended).getNow(null))
        .hasCauseInstanceOf(RejectedExecutionException.class);
    assertThat(List.of(acquire(), acquire())).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aWaiterWhoseSchedulerEndsFailsAndHoldsNoLease() {
    CompletableFuture<Lease> granted = acquire();
    time.shutdown();
    running.close();
    assertThat(granted).isCompletedExceptionally();
    assertThat(running.member().inFlight()).isZero();
  }

  @Test
  void aRefusalReachesAWaiterWhoseSchedulerHasEnded() {
    CompletableFuture<Lease> wait = acquire();
    time.shutdown();
    pool.close();
    assertRefused(wait, "closed", false);
  }

  @Test
  void aWaiterThatTheStrategyTurnsDownHoldsNobodyUp() {
    Balancer noKeys =
        roster ->
            pick ->
                pick.hashKey().isPresent()
                    ? null
                    : roster.members().stream().filter(pick::allows).findFirst().orElse(null);
    pool.reconfigure(pool.toBuilder().upstreams(ups("a b")).balancer(noKeys));
    leaseOn(pool, "b");
    CompletableFuture<Lease> unwanted = pool.acquire(LeaseRequest.any().withHashKey("k"), time);
    CompletableFuture<Lease> easy = acquire();

    running.close();
    time.runDue();

    assertThat(unwanted).isNotDone();
    assertThat(easy).isCompleted();
  }

  @Test
  void nobodyWaitsForAStrategyThatTurnsDownIdleMembers() {
    running.close();
    pool.reconfigure(pool.toBuilder().balancer(roster -> pick -> null));
    assertRefused(acquire(), "no upstream is available", false);
  }

  @Test
  void aTimerThatFiresWhileTheLeaseIsOnItsWayIsTooLate() {
    time.schedule(running::close, 5, SECONDS);
    CompletableFuture<Lease> wait = acquire();
    time.advance(ofSeconds(5));
    assertThat(wait).isCompleted();
  }

  @Test
  void aRefusedWaiterFreesItsPlace() {
    acquire();
    acquire();
    pool.drain(up("a"));
    pool.restore(up("a"));
    assertThat(List.of(acquire(), acquire())).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aCallerThatCompletesItsOwnFutureLeavesTheQueue() {
    acquire().complete(null); // completeOnTimeout(null, ...) does the same
    acquire().complete(null);
    assertThat(acquire()).isNotDone();
  }
}

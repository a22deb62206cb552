package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.testing.ScriptedHealthChecker;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.MemberState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * An application callback that blocks keeps no waiter from its lease. Each test parks a second
 * thread inside a callback, so only one thread at a time uses the virtual time.
 */
class SlowCallbackTest {
  private final VirtualTime time = new VirtualTime();
  private final ScriptedHealthChecker checker = new ScriptedHealthChecker();
  private final CompletableFuture<Void> blocked = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private CompletableFuture<Void> otherThread = CompletableFuture.completedFuture(null);

  /** A scheduler that runs each task on the thread that submits it. */
  private final ScheduledExecutorService direct =
      new ScheduledThreadPoolExecutor(1) {
        @Override
        public void execute(Runnable task) {
          task.run();
        }
      };

  @AfterEach
  void unblock() {
    released.complete(null);
    otherThread.orTimeout(30, SECONDS).join();
    direct.shutdownNow();
  }

  private void block() {
    blocked.complete(null);
    released.join();
  }

  private void runUntilBlocked(Runnable action) {
    otherThread = CompletableFuture.runAsync(action, task -> new Thread(task).start());
    blocked.orTimeout(30, SECONDS).join();
  }

  private CompletableFuture<Lease> waitFor(UpstreamPool pool) {
    CompletableFuture<Lease> wait = pool.acquire(LeaseRequest.any(), time);
    assertThat(wait).isNotDone();
    return wait;
  }

  private void assertServed(CompletableFuture<Lease> wait) {
    time.runDue();
    assertThat(wait).isCompleted();
  }

  private UpstreamPool withBlockedDrainStage() {
    UpstreamPool pool = pool(time, "a b").maxInFlight(1).build();
    Lease last = leaseOn(pool, "a");
    pool.drain(up("a")).thenRun(this::block);
    runUntilBlocked(last::close);
    return pool;
  }

  @Test
  void aBlockedDrainStageHoldsUpNoLease() {
    UpstreamPool pool = withBlockedDrainStage();
    Lease running = leaseOn(pool, "b");
    CompletableFuture<Lease> wait = waitFor(pool);

    running.close();

    assertServed(wait);
  }

  @Test
  void aBlockedDrainStageHoldsUpNoTimeout() {
    UpstreamPool pool = withBlockedDrainStage();
    hold(pool, 1);
    CompletableFuture<Lease> wait = waitFor(pool);

    time.advance(ofSeconds(5));

    assertThat(wait).isCompletedExceptionally();
  }

  @Test
  void aBlockedDrainStageHoldsUpNoWaiterOnADirectScheduler() {
    UpstreamPool pool = withBlockedDrainStage();
    Lease running = leaseOn(pool, "b");
    CompletableFuture<Lease> wait = pool.acquire(LeaseRequest.any(), direct);

    running.close();

    assertThat(wait).isCompleted();
  }

  @Test
  void aLeaseThatACallbackFreesBeforeItBlocksGoesToTheWaiter() {
    UpstreamPool pool = pool(time, "a b").maxInFlight(1).build();
    Lease last = leaseOn(pool, "a");
    Lease running = leaseOn(pool, "b");
    pool.drain(up("a")).thenRun(running::close).thenRun(this::block);
    CompletableFuture<Lease> wait = waitFor(pool);

    runUntilBlocked(last::close);

    assertServed(wait);
  }

  @Test
  void aBlockedReadyStageHoldsUpNoLease() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).healthCheck(HealthCheck.of(checker)).build();
    pool.ready().thenRun(this::block);
    runUntilBlocked(time::runDue);
    Lease running = leaseOn(pool, "a");
    CompletableFuture<Lease> wait = waitFor(pool);

    running.close();

    assertServed(wait);
  }

  @Test
  void aBlockedListenerHoldsUpNoLeaseAndLaterEventsKeepTheirOrder() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).build();
    List<String> heard = new ArrayList<>();
    pool.addListener(
        event -> {
          heard.add(name(event.member().upstream()));
          block();
        });
    hold(pool, 1);
    CompletableFuture<Lease> first = waitFor(pool);
    CompletableFuture<Lease> second = waitFor(pool);

    runUntilBlocked(() -> pool.update(ups("a b")));
    assertServed(first);
    pool.update(ups("a b c d"));
    assertServed(second);

    assertThat(heard).containsExactly("b");
    unblock();
    assertThat(heard).containsExactly("b", "c", "d");
  }

  @Test
  void aBlockedListenerDoesNotDelayTheFirstProbeOfANewMember() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).healthCheck(HealthCheck.of(checker)).build();
    time.runDue();
    hold(pool, 1);
    CompletableFuture<Lease> wait = waitFor(pool);
    pool.addListener(event -> block());
    runUntilBlocked(() -> pool.update(ups("a=2")));

    pool.update(ups("a b"));

    assertServed(wait);
  }

  @Test
  void aListenerThatBlocksOnAFailedProbeDoesNotStopThatMemberFromRecovering() {
    checker.fail(up("a"), "down");
    UpstreamPool pool = pool(time, "a").healthCheck(HealthCheck.of(checker)).build();
    pool.addListener(event -> block());
    runUntilBlocked(time::runDue);

    checker.pass(up("a"));
    time.advance(ofSeconds(20));

    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void aBlockedStageOnADirectSchedulerHoldsUpNoOtherWaiter() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).build();
    Lease running = leaseOn(pool, "a");
    pool.acquire(LeaseRequest.any(), direct).thenRun(this::block);
    CompletableFuture<Lease> servedInTheSameStep = waitFor(pool);
    CompletableFuture<Lease> servedLater = pool.acquire(LeaseRequest.any(), direct);

    runUntilBlocked(() -> pool.update(ups("a b c")));
    assertServed(servedInTheSameStep);
    running.close();

    assertThat(servedLater).isCompleted();
  }

  @Test
  void aBlockedStageOfAWaiterWhoseSchedulerHasEndedHoldsUpNoOtherWaiter() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).build();
    Lease running = leaseOn(pool, "a");
    VirtualTime ended = new VirtualTime();
    pool.acquire(LeaseRequest.any(), ended).whenComplete((lease, failure) -> block());
    CompletableFuture<Lease> wait = waitFor(pool);
    ended.shutdown();

    runUntilBlocked(running::close);

    assertServed(wait);
  }

  @Test
  void aBlockedStageOfACancelledWaiterHoldsUpNoOtherWaiter() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).build();
    Lease running = leaseOn(pool, "a");
    VirtualTime blockedLoop = new VirtualTime();
    CompletableFuture<Lease> cancelled = pool.acquire(LeaseRequest.any(), blockedLoop);
    cancelled.whenComplete((lease, failure) -> block());
    CompletableFuture<Lease> wait = waitFor(pool);
    runUntilBlocked(() -> cancelled.cancel(false));

    running.close();

    assertServed(wait);
  }

  @Test
  void aChainOfWaitersOnADirectSchedulerOverflowsNoStack() {
    UpstreamPool pool =
        pool(time, "a").maxInFlight(1).queueSize(20_000).queueTimeout(ofSeconds(500)).build();
    Lease running = leaseOn(pool, "a");
    List<CompletableFuture<Void>> waits =
        Stream.generate(() -> pool.acquire(LeaseRequest.any(), direct).thenAccept(Lease::close))
            .limit(20_000)
            .toList();

    running.close();

    assertThat(waits).allMatch(wait -> wait.isDone() && !wait.isCompletedExceptionally());
  }
}

package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.ups;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the application's code throws, the pool loses no lease and leaves no caller waiting. */
@ParameterizedClass
@MethodSource("failures")
class ThrowingCallbackTest {
  private final VirtualTime time = new VirtualTime();
  private final Throwable failure;

  ThrowingCallbackTest(Throwable failure) {
    this.failure = failure;
  }

  static Stream<Throwable> failures() {
    return Stream.of(new IllegalStateException("a bug"), new NoClassDefFoundError("a bug"));
  }

  private void fail() {
    if (failure instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) failure;
  }

  @Test
  void aListenerThatThrowsHoldsUpNoWaiter() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).build();
    hold(pool, 1);
    CompletableFuture<Lease> wait = pool.acquire(LeaseRequest.any(), time);
    pool.addListener(event -> fail());

    pool.update(ups("a b"));
    time.runDue();

    assertThat(wait).isCompletedWithValueMatching(lease -> name(lease).equals("b"));
  }

  @Test
  void aWatcherThatThrowsLeavesTheCountRight() {
    Balancer watching =
        roster -> {
          Member only = roster.members().get(0);
          roster.watch(only, this::fail);
          return pick -> only;
        };
    Lease lease = leaseOn(pool(time, "a").balancer(watching).build(), "a");
    assertThat(lease.member().inFlight()).isOne();
    lease.close();
    assertThat(lease.member().inFlight()).isZero();
  }

  @Test
  void aPickThatThrowsFailsOnlyTheWaiterThatItWasFor() {
    Balancer failsOnKeys =
        roster ->
            pick -> {
              pick.hashKey().ifPresent(key -> fail());
              return roster.members().get(0);
            };
    UpstreamPool pool = pool(time, "a").maxInFlight(1).balancer(failsOnKeys).build();
    Lease running = leaseOn(pool, "a");
    CompletableFuture<Lease> keyed = pool.acquire(LeaseRequest.any().withHashKey("k"), time);
    CompletableFuture<Lease> plain = pool.acquire(LeaseRequest.any(), time);

    running.close();
    time.runDue();

    assertThatThrownBy(() -> keyed.getNow(null)).cause().isSameAs(failure);
    assertThat(plain).isCompleted();
  }

  @Test
  void aSchedulerThatThrowsOnTheGrantFailsItsWaiterAndPassesTheLeaseOn() {
    ScheduledExecutorService broken =
        new ScheduledThreadPoolExecutor(0) {
          @Override
          public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            return time.schedule(task, delay, unit);
          }

          @Override
          public void execute(Runnable task) {
            fail();
          }
        };
    assertOnlyItsOwnWaiterFails(broken);
  }

  @Test
  void aSchedulerThatThrowsOnTheTimerFailsItsWaiterAndFreesItsPlace() {
    ScheduledExecutorService broken =
        new ScheduledThreadPoolExecutor(0) {
          @Override
          public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            fail();
            return null;
          }
        };
    assertOnlyItsOwnWaiterFails(broken);
  }

  private void assertOnlyItsOwnWaiterFails(ScheduledExecutorService broken) {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).build();
    Lease running = leaseOn(pool, "a");
    CompletableFuture<Lease> first = pool.acquire(LeaseRequest.any(), broken);
    CompletableFuture<Lease> second = pool.acquire(LeaseRequest.any(), time);

    running.close();
    time.runDue();

    assertThat(second).isCompleted();
    assertThatThrownBy(() -> first.getNow(null)).cause().isSameAs(failure);
  }

  @Test
  void aDiscoveryThatThrowsEndsTheWaitForIt() {
    assertThat(pool(time, "a").discovery(feed -> fail()).build().ready()).isCompleted();
  }
}

package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BlockingAcquireTest {
  private final UpstreamPool pool =
      UpstreamPool.builder("test").upstreams(ups("a")).maxInFlight(1).build();
  private final Lease held = pool.tryAcquire().orElseThrow();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private Future<Lease> blocked() {
    Future<Lease> waiter = threads.submit(() -> pool.acquire(LeaseRequest.any(), ofMinutes(1)));
    while (pool.explainLoad().queued() == 0) {
      Thread.onSpinWait();
    }
    return waiter;
  }

  @Test
  void returnsWhenASlotIsFreed() throws Exception {
    Future<Lease> waiter = blocked();
    held.close();
    assertThat(name(waiter.get())).isEqualTo("a");
  }

  @Test
  void aTimeoutIsOverloadAndLeavesNothingBehind() {
    assertThatThrownBy(() -> pool.acquire(LeaseRequest.any(), ofMillis(5)))
        .isInstanceOf(NoUpstreamException.class)
        .hasMessageContaining("stayed busy for 5");
    held.close();
    assertThat(member(pool, "a").inFlight()).isZero();
  }

  @Test
  void theQueuesOwnTimeoutHoldsToo() {
    pool.reconfigure(pool.toBuilder().queueTimeout(ofMillis(5)));
    assertThatThrownBy(() -> pool.acquire(LeaseRequest.any(), ofMinutes(10)))
        .isInstanceOf(NoUpstreamException.class);
  }

  @Test
  void anInterruptedCallerLosesNoSlotHoweverTheGrantRaces() throws Exception {
    Lease slot = held;
    for (int race = 0; race < 300; race++) {
      FutureTask<Void> caller =
          new FutureTask<>(
              () -> {
                pool.acquire(LeaseRequest.any(), ofMinutes(1)).close();
                return null;
              });
      Thread thread = new Thread(caller);
      thread.start();
      while (pool.explainLoad().queued() == 0) {
        Thread.onSpinWait();
      }
      thread.interrupt();
      slot.close();
      thread.join();
      slot = pool.tryAcquire().orElseThrow();
    }
    assertThat(member(pool, "a").inFlight()).isEqualTo(1);
  }
}

package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The adaptive limit's queue. How well the limit is chosen is tested with the simulator. */
class OverloadTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool =
      pool(time, "a").adaptiveLimit(true).ejection(Ejection.off()).build();

  /** The one member serves a request each millisecond, oldest first. */
  private final Deque<Lease> open = new ArrayDeque<>();

  private void run(int millis, int arrivalsPerMilli) {
    for (int step = 0; step < millis; step++) {
      for (int arrival = 0; arrival < arrivalsPerMilli; arrival++) {
        pool.tryAcquire().ifPresent(open::add);
      }
      time.advance(ofMillis(1));
      answerOne();
    }
  }

  private void answerOne() {
    Optional.ofNullable(open.poll()).ifPresent(lease -> lease.complete(Outcome.SUCCESS));
    time.runDue();
  }

  private void overload() {
    run(2000, 1);
    assertThat(pool.explainLoad().limit()).isEmpty();
    run(3000, 2);
    assertThat(pool.explainLoad().limit().orElseThrow()).isBetween(20, 80);
    while (pool.tryAcquire().map(open::add).isPresent()) {}
  }

  private CompletableFuture<Lease> waiter(LeaseRequest request) {
    return pool.acquire(request, time);
  }

  private static void assertShed(CompletableFuture<Lease> waiter, String cause) {
    assertThatThrownBy(() -> waiter.getNow(null))
        .cause()
        .hasMessageContaining(cause)
        .isInstanceOfSatisfying(
            NoUpstreamException.class, it -> assertThat(it.isOverload()).isTrue());
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 500})
  void callersThatAllLeaveAtOnceAreNoOverload(int afterMillis) {
    run(2000, 1);
    List<Lease> leaving =
        Stream.generate(() -> pool.tryAcquire().orElseThrow()).limit(500).toList();
    time.advance(ofMillis(afterMillis));
    leaving.forEach(Lease::close);
    for (int step = 0; step < 1000; step++) {
      run(1, 1);
      assertThat(pool.explainLoad().limit()).isEmpty();
    }
  }

  @Test
  void excessWaitsBrieflyAndIsThenShed() {
    overload();
    CompletableFuture<Lease> first = waiter(LeaseRequest.any());
    CompletableFuture<Lease> second = waiter(LeaseRequest.any());
    answerOne();
    assertThat(first).isCompleted();
    assertThat(second).isNotDone();

    time.advance(ofMillis(50));
    assertShed(second, "stayed busy");
    assertThat(pool.explainLoad().shed()).isEqualTo(1);
  }

  @Test
  void underAStandingQueueTheNewestGoesFirst() {
    overload();
    List<CompletableFuture<Lease>> waiters = new ArrayList<>();
    for (int arrival = 0; arrival < 10; arrival++) {
      time.advance(ofMillis(10));
      waiters.add(waiter(LeaseRequest.any()));
    }
    answerOne();
    assertThat(waiters.get(9)).isCompleted();
    assertThat(waiters.get(8)).isNotDone();
  }

  @Test
  void theLowestPriorityIsServedLastAndShedFirst() {
    overload();
    pool.reconfigure(pool.toBuilder().queueSize(2));
    CompletableFuture<Lease> low = waiter(LeaseRequest.any().withPriority(-1));
    CompletableFuture<Lease> usual = waiter(LeaseRequest.any());
    CompletableFuture<Lease> high = waiter(LeaseRequest.any().withPriority(1));
    answerOne();

    assertShed(low, "the queue is full");
    assertThat(high).isCompleted();
    assertThat(usual).isNotDone();
  }

  @Test
  void aRequestWaitsOnlyWhileItCouldStillMeetItsDeadline() {
    overload();
    assertShed(waiter(LeaseRequest.any().withDeadline(ofMillis(10))), "deadline is too close");
    assertThat(waiter(LeaseRequest.any().withDeadline(ofSeconds(1)))).isNotDone();
  }

  @Test
  void aResponseThatHasBegunTakesNoPlace() {
    overload();
    open.remove().responded();
    assertThat(pool.tryAcquire()).isPresent();
  }

  @Test
  void theLimitIsLiftedAfterTheOverload() {
    overload();
    run(100, 0);
    run(11_000, 1);
    assertThat(pool.explainLoad().limit()).isEmpty();
  }

  @Test
  void requestsThatNeverEndDoNotKeepThePoolShut() {
    overload();
    time.advance(ofSeconds(3));
    assertThat(pool.tryAcquire()).isPresent();
  }

  @Test
  void turningItOffServesTheWaiters() {
    overload();
    CompletableFuture<Lease> waiter = waiter(LeaseRequest.any());
    pool.reconfigure(pool.toBuilder().adaptiveLimit(false));
    time.runDue();
    assertThat(waiter).isCompleted();
  }

  @Test
  void anEmptyPoolIsUnavailableAndNotOverloaded() {
    overload();
    pool.drain(up("a"));
    assertThatThrownBy(waiter(LeaseRequest.any())::join).hasMessageContaining("no upstream");
  }
}

package io.evenkeel.core.call;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.MemberSnapshot;
import io.evenkeel.core.pool.NoUpstreamException;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The pool prefers its members in the order a, b, c. */
class InvokerTest {
  private static final Balancer IN_ORDER =
      roster -> pick -> roster.members().stream().filter(pick::allows).findFirst().orElse(null);

  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool =
      pool(time, "a b c").balancer(IN_ORDER).ejection(Ejection.off()).build();
  private final List<Integer> discarded = new CopyOnWriteArrayList<>();
  private final Invoker.Builder<Integer> builder =
      Invoker.<Integer>builder(pool)
          .classify(Outcome::ofHttpStatus)
          .onDiscard(discarded::add)
          .scheduler(time);
  private final Map<String, CompletableFuture<Integer>> attempts = new LinkedHashMap<>();

  @AfterEach
  void nothingIsLeft() {
    assertThat(pool.members()).allMatch(member -> member.inFlight() == 0);
    assertThat(time.pendingTasks()).isZero();
  }

  private CompletableFuture<Integer> start(Invoker<Integer> invoker) {
    attempts.clear();
    return invoker.callAsync(
        lease -> attempts.computeIfAbsent(name(lease), it -> new CompletableFuture<>()));
  }

  private void hedgeAfter(Duration delay) {
    pool.reconfigure(pool.toBuilder().hedging(Hedging.builder().after(delay).build()));
  }

  private List<Long> faults() {
    return pool.explain().stream().map(MemberSnapshot::faults).toList();
  }

  static Stream<Arguments> failures() {
    return Stream.of(
        Arguments.of(new ConnectException(), true, true),
        Arguments.of(new UncheckedIOException(new UnknownHostException()), true, true),
        Arguments.of(new IOException("reset"), false, true),
        Arguments.of(new SocketTimeoutException(), false, true),
        Arguments.of(new IllegalStateException("the caller's own bug"), false, false));
  }

  @ParameterizedTest
  @MethodSource("failures")
  void whatIsRetriedDependsOnWhetherTheUpstreamMayHaveActed(
      Exception failure, boolean always, boolean ifIdempotent) {
    for (boolean idempotent : List.of(false, true)) {
      Invoker<Integer> invoker = idempotent ? builder.build().idempotent() : builder.build();
      List<String> asked = new ArrayList<>();
      assertThatThrownBy(
              () ->
                  invoker.call(
                      lease -> {
                        asked.add(name(lease));
                        throw failure;
                      }))
          .isSameAs(failure);
      assertThat(asked)
          .isEqualTo((idempotent ? ifIdempotent : always) ? List.of("a", "b", "c") : List.of("a"));
    }
    assertThat(faults().get(0)).isEqualTo(ifIdempotent ? 2 : 0);
  }

  @Test
  void a503IsRetriedAndTheLastOneIsTheResult() throws Exception {
    Invoker<Integer> reads = builder.build().idempotent();
    assertThat(reads.<Integer, IOException>call(lease -> name(lease).equals("a") ? 503 : 200))
        .isEqualTo(200);
    assertThat(reads.<Integer, IOException>call(lease -> 502)).isEqualTo(502);
    assertThat(reads.<Integer, IOException>call(lease -> 500)).isEqualTo(500);
    assertThat(discarded).containsExactly(503, 502, 502);
  }

  @Test
  void anOutageRaisesTheLoadByTheBudgetAtMost() throws Exception {
    Invoker<Integer> reads = builder.build().idempotent();
    for (int call = 0; call < 1000; call++) {
      reads.call(lease -> 503);
    }
    assertThat(discarded).hasSizeBetween(200, 221);
  }

  @Test
  void anEmptyPoolIsNamed() {
    pool.update(List.of());
    assertThatThrownBy(() -> builder.build().call(lease -> 200))
        .isInstanceOf(NoUpstreamException.class)
        .hasMessageContaining("pool test");
  }

  @Test
  void theFirstGoodResultWinsAndTheOtherAttemptIsCancelled() {
    hedgeAfter(ofMillis(100));
    CompletableFuture<Integer> result = start(builder.build().idempotent());
    time.advance(ofMillis(200));
    attempts.get("b").complete(503);
    assertThat(result).isNotDone();
    attempts.get("c").complete(200);

    assertThat(result).isCompletedWithValue(200);
    assertThat(attempts.get("a")).isCancelled();
    assertThat(discarded).containsExactly(503);
    assertThat(faults()).containsExactly(0L, 1L, 0L);
    assertThat(pool.explainLoad().hedgesWon()).isEqualTo(1);
  }

  @Test
  void onlyAnIdempotentCallIsHedged() {
    hedgeAfter(ofMillis(100));
    CompletableFuture<Integer> result = start(builder.build());
    time.advance(ofMinutes(1));
    assertThat(attempts).containsOnlyKeys("a");
    result.cancel(false);
    assertThat(attempts.get("a")).isCancelled();
  }

  @Test
  void aResultThatCannotBeCancelledIsDiscardedWhenItComes() {
    CompletableFuture<Integer> late = new CompletableFuture<>();
    builder.build().callAsync(lease -> late.minimalCompletionStage()).cancel(false);
    late.complete(200);
    assertThat(discarded).containsExactly(200);
  }

  @Test
  void theTimeoutEndsTheCallAndCountsAgainstItsMember() {
    CompletableFuture<Integer> result = start(builder.timeout(ofSeconds(1)).build());
    time.advance(ofSeconds(1));
    assertThatThrownBy(result::join).hasCauseInstanceOf(CallTimeoutException.class);
    assertThat(faults()).containsExactly(1L, 0L, 0L);
  }

  @Test
  void aCallWaitsInTheQueueAndMayLeaveIt() {
    pool.reconfigure(pool.toBuilder().upstreams(List.of(up("a"))).maxInFlight(1));
    Lease held = leaseOn(pool, "a");
    start(builder.build()).cancel(false);
    CompletableFuture<Integer> result = start(builder.build());
    assertThat(pool.explainLoad().queued()).isEqualTo(1);
    held.close();
    time.runDue();
    attempts.get("a").complete(200);
    assertThat(result).isCompletedWithValue(200);
  }

  @Test
  void aClassifierThatThrowsFailsTheCallAndLosesNoLease() {
    CompletableFuture<Integer> result =
        start(builder.classify(status -> List.<Outcome>of().get(0)).build());
    attempts.get("a").complete(200);
    assertThatThrownBy(result::join).hasCauseInstanceOf(IndexOutOfBoundsException.class);
    assertThat(discarded).containsExactly(200);
  }

  @Test
  void withAnExecutorABlockingCallIsHedgedAndItsLoserInterrupted() throws Exception {
    UpstreamPool real =
        pool(time, "a b")
            .clock(System::nanoTime)
            .balancer(IN_ORDER)
            .hedging(Hedging.builder().after(ofMillis(5)).build())
            .build();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CountDownLatch begun = new CountDownLatch(2);
      String winner =
          Invoker.<String>builder(real)
              .executor(threads)
              .build()
              .idempotent()
              .call(
                  lease -> {
                    begun.countDown();
                    (name(lease).equals("a") ? new CountDownLatch(1) : begun).await();
                    return name(lease);
                  });
      assertThat(winner).isEqualTo("b");
      assertThat(real.members()).allMatch(member -> member.inFlight() == 0);
      threads.shutdown();
      assertThat(threads.awaitTermination(1, MINUTES)).isTrue();
    } finally {
      threads.shutdownNow();
    }
  }
}

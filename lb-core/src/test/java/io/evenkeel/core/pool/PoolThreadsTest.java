package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class PoolThreadsTest {
  private static final int LIMIT = 2;

  private final ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(2);
  private final ExecutorService callers = Executors.newCachedThreadPool();
  private final Map<Upstream, AtomicInteger> open = new ConcurrentHashMap<>();
  private final AtomicInteger mostOpen = new AtomicInteger();
  private final AtomicInteger granted = new AtomicInteger();
  private final Set<Member> seen = ConcurrentHashMap.newKeySet();
  private final UpstreamPool pool =
      UpstreamPool.builder("busy")
          .upstreams(ups("a b"))
          .maxInFlight(LIMIT)
          .queueTimeout(ofMinutes(1))
          .build();

  @AfterEach
  void stopThreads() {
    callers.shutdownNow();
    scheduler.shutdownNow();
  }

  @Test
  void maxInFlightIsNeverExceededAndCountsEndAtZero() throws Exception {
    List<Callable<Object>> work =
        IntStream.range(0, 12).mapToObj(seed -> Executors.callable(() -> call(seed))).toList();
    for (Future<Object> caller : callers.invokeAll(work)) {
      caller.get();
    }
    scheduler.shutdown();
    assertThat(scheduler.awaitTermination(30, SECONDS)).isTrue();

    assertThat(granted.get()).isGreaterThan(10_000);
    assertThat(mostOpen).hasValue(LIMIT);
    assertThat(seen).extracting(Member::inFlight).containsOnly(0);
  }

  private void call(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (int step = 0; step < 3000; step++) {
      switch (random.nextInt(20)) {
        case 0 -> pool.update(ups(List.of("a b", "b c=2", "a c").get(random.nextInt(3))));
        case 1, 2, 3 -> pool.tryAcquire().ifPresent(lease -> use(lease, random));
        case 4, 5, 6 -> {
          CompletableFuture<Lease> wait = pool.acquire(LeaseRequest.any(), scheduler);
          if (!wait.cancel(false)) {
            use(wait.join(), random);
          }
        }
        default -> use(pool.acquire(LeaseRequest.any(), scheduler).join(), random);
      }
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // yielding only makes races more likely
  private void use(Lease lease, SplittableRandom random) {
    AtomicInteger count = open.computeIfAbsent(lease.upstream(), key -> new AtomicInteger());
    mostOpen.accumulateAndGet(count.incrementAndGet(), Math::max);
    granted.incrementAndGet();
    seen.add(lease.member());
    Thread.yield();
    count.decrementAndGet();
    lease.complete(random.nextInt(3) == 0 ? Outcome.FAILURE : Outcome.SUCCESS);
  }
}

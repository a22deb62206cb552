package io.evenkeel.core.metrics;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Outcome;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolMetricsTest {
  private final VirtualTime time = new VirtualTime();
  private final MeterRegistry registry = new SimpleMeterRegistry();

  private double requests(String name, String outcome) {
    return registry
        .get("evenkeel.upstream.requests")
        .tags("upstream", up(name).authority(), "outcome", outcome)
        .functionCounter()
        .count();
  }

  @Test
  void latencyEndsWithTheResponseAndDurationWithTheLease() {
    UpstreamPool pool = pool(time, "a").build();
    PoolMetrics.of(pool).bindTo(registry);
    Lease lease = pool.tryAcquire().orElseThrow();
    time.advance(ofMillis(3));
    lease.responded();
    assertThat(registry.get("evenkeel.pool.in.flight").gauge().value()).isOne();
    time.advance(ofSeconds(1));
    lease.complete(Outcome.SUCCESS);
    for (String level : List.of("evenkeel.pool", "evenkeel.upstream")) {
      assertThat(registry.get(level + ".latency").functionTimer().totalTime(MILLISECONDS))
          .isEqualTo(3);
      assertThat(registry.get(level + ".duration").functionTimer().totalTime(MILLISECONDS))
          .isCloseTo(1003, within(1e-6));
    }
  }

  @Test
  void metersLeaveWithTheirUpstreamAndWorkWhenItReturns() {
    UpstreamPool pool = pool(time, "a").build();
    PoolMetrics.of(pool).bindTo(registry);
    end(pool, "a", Outcome.SUCCESS, 2);
    pool.update(ups("b"));
    assertThat(registry.getMeters())
        .noneMatch(meter -> up("a").authority().equals(meter.getId().getTag("upstream")));
    pool.update(ups("a"));
    end(pool, "a", Outcome.SUCCESS, 1);
    pool.reconfigure(pool.toBuilder().maxInFlight(7));
    assertThat(requests("a", "success")).isOne();
    assertThat(
            registry
                .get("evenkeel.pool.requests")
                .tag("outcome", "success")
                .functionCounter()
                .count())
        .isEqualTo(3);
  }

  @Test
  void anEjectionIsCountedOnce() {
    UpstreamPool pool = pool(time, "a").upstreams(List.of(up("a"), up("b"))).build();
    PoolMetrics.of(pool).bindTo(registry);
    end(pool, "a", Outcome.FAILURE, 5);
    String a = up("a").authority();
    assertThat(requests("a", "failure")).isEqualTo(5);
    assertThat(
            registry
                .get("evenkeel.upstream.ejections")
                .tag("upstream", a)
                .functionCounter()
                .count())
        .isOne();
    assertThat(registry.get("evenkeel.upstream.available").tag("upstream", a).gauge().value())
        .isZero();
    assertThat(registry.get("evenkeel.pool.upstreams").tag("state", "ejected").gauge().value())
        .isOne();
  }

  @Test
  void theQueueShowsItsDepthWaitsAndRefusals() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).queueSize(1).build();
    PoolMetrics.of(pool).bindTo(registry);
    Lease held = pool.tryAcquire().orElseThrow();
    assertThat(pool.acquire(LeaseRequest.any(), time)).isNotDone();
    assertThat(pool.acquire(LeaseRequest.any(), time)).isCompletedExceptionally();
    assertThat(registry.get("evenkeel.pool.queue.depth").gauge().value()).isOne();
    time.advance(ofMillis(40));
    held.close();
    assertThat(registry.get("evenkeel.pool.queue.depth").gauge().value()).isZero();
    assertThat(registry.get("evenkeel.pool.queue.wait").functionTimer().totalTime(MILLISECONDS))
        .isEqualTo(40);
    assertThat(
            registry.get("evenkeel.pool.refusals").tag("reason", "busy").functionCounter().count())
        .isOne();
  }

  @Test
  void totalsNameNoUpstreamAndClosingLeavesNothing() {
    UpstreamPool pool = pool(time, "a").build();
    PoolMetrics totals = PoolMetrics.totalsOf(pool);
    totals.bindTo(registry);
    assertThat(registry.getMeters())
        .isNotEmpty()
        .allMatch(meter -> meter.getId().getTag("upstream") == null);
    totals.close();
    PoolMetrics all = PoolMetrics.of(pool);
    all.bindTo(registry);
    all.close();
    pool.update(ups("b"));
    assertThat(registry.getMeters()).isEmpty();
  }

  private double counter(String name, String... tags) {
    return registry.get(name).tags(tags).functionCounter().count();
  }

  @Test
  void aFailedTrialIsNoNewEjection() {
    UpstreamPool pool = pool(time, "a b c").build();
    PoolMetrics.of(pool).bindTo(registry);
    end(pool, "a", Outcome.FAILURE, 5);
    time.advance(ofSeconds(30));
    end(pool, "a", Outcome.FAILURE, 1);

    assertThat(counter("evenkeel.pool.ejections")).isOne();
    assertThat(registry.get("evenkeel.pool.upstreams").tag("state", "available").gauge().value())
        .isEqualTo(2);
    assertThat(registry.get("evenkeel.upstream.available").tag("upstream", "b:80").gauge().value())
        .isOne();
  }

  @Test
  void everyWaitIsTimedAndEveryRefusalCountedHoweverItEnds() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).queueTimeout(ofSeconds(1)).build();
    PoolMetrics.of(pool).bindTo(registry);
    hold(pool, 1);
    assertThat(registry.get("evenkeel.upstream.in.flight").gauge().value()).isOne();

    pool.acquire(LeaseRequest.any(), time);
    time.advance(ofSeconds(1));
    pool.acquire(LeaseRequest.any(), time);
    time.advance(ofMillis(200));
    pool.close();

    FunctionTimer waits = registry.get("evenkeel.pool.queue.wait").functionTimer();
    assertThat(waits.count()).isEqualTo(2);
    assertThat(waits.totalTime(MILLISECONDS)).isEqualTo(1200);
    assertThat(counter("evenkeel.pool.refusals", "reason", "busy")).isOne();
    assertThat(counter("evenkeel.pool.refusals", "reason", "unavailable")).isOne();
  }

  @Test
  void totalsLastAsLongAsAnyBindingDoes() {
    UpstreamPool pool = pool(time, "a").build();
    PoolMetrics first = PoolMetrics.totalsOf(pool);
    PoolMetrics second = PoolMetrics.totalsOf(pool);
    first.bindTo(new SimpleMeterRegistry());
    second.bindTo(registry);
    first.close();
    end(pool, "a", Outcome.SUCCESS, 1);
    assertThat(counter("evenkeel.pool.requests", "outcome", "success")).isOne();

    second.close();
    end(pool, "a", Outcome.SUCCESS, 1);
    second.bindTo(registry);
    assertThat(counter("evenkeel.pool.requests", "outcome", "success")).isZero();
  }

  @Test
  void aLeaseIsTimedFromItsOwnStart() {
    UpstreamPool pool = pool(time, "a").build();
    PoolMetrics.of(pool).bindTo(registry);
    time.advance(ofSeconds(1));
    Lease lease = leaseOn(pool, "a");
    time.advance(ofMillis(3));
    lease.complete(Outcome.SUCCESS);

    for (String name : List.of("evenkeel.upstream.latency", "evenkeel.upstream.duration")) {
      assertThat(registry.get(name).functionTimer().mean(MILLISECONDS)).isEqualTo(3);
    }
  }

  @Test
  void aLeaseOnARemovedMemberIsStillOpen() {
    UpstreamPool pool = pool(time, "a b").build();
    PoolMetrics.of(pool).bindTo(registry);
    Lease draining = leaseOn(pool, "a");
    leaseOn(pool, "b");
    pool.update(ups("b"));
    assertThat(registry.get("evenkeel.pool.in.flight").gauge().value()).isEqualTo(2);
    draining.close();
    assertThat(registry.get("evenkeel.pool.in.flight").gauge().value()).isOne();
  }

  @Test
  void aTimeoutThatComesJustAfterTheGrantIsNoRefusal() {
    UpstreamPool pool = pool(time, "a").maxInFlight(1).queueTimeout(ofSeconds(1)).build();
    PoolMetrics.of(pool).bindTo(registry);
    Lease held = leaseOn(pool, "a");
    time.schedule(held::close, 1000, MILLISECONDS);
    CompletableFuture<Lease> waiting = pool.acquire(LeaseRequest.any(), time);
    time.advance(ofSeconds(1));

    assertThat(waiting).isCompleted();
    assertThat(counter("evenkeel.pool.refusals", "reason", "busy")).isZero();
    assertThat(registry.get("evenkeel.pool.queue.wait").functionTimer().count()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"before", "after", "never"})
  void aNewPoolOfTheSameNameTakesOverTheMeters(String oldIsClosed) {
    UpstreamPool oldPool = pool(time, "a b").build();
    PoolMetrics old = PoolMetrics.of(oldPool);
    old.bindTo(registry);
    end(oldPool, "a", Outcome.SUCCESS, 5);
    int meters = registry.getMeters().size();

    if (oldIsClosed.equals("before")) {
      old.close();
    }
    UpstreamPool pool = pool(time, "a b").build();
    PoolMetrics.of(pool).bindTo(registry);
    if (oldIsClosed.equals("after")) {
      old.close();
    }
    oldPool.update(ups("a"));
    end(pool, "a", Outcome.SUCCESS, 1);

    assertThat(registry.getMeters()).hasSize(meters);
    assertThat(requests("a", "success")).isOne();
    assertThat(counter("evenkeel.pool.requests", "outcome", "success")).isOne();
  }

  @Test
  void anOlderBindingReturnsWhenTheNewerIsClosed() {
    UpstreamPool pool = pool(time, "a").build();
    PoolMetrics older = PoolMetrics.of(pool);
    older.bindTo(registry);
    try (PoolMetrics newer = PoolMetrics.of(pool(time, "a").build())) {
      newer.bindTo(registry);
      end(pool, "a", Outcome.SUCCESS, 2);
      assertThat(requests("a", "success")).isZero();
    }
    assertThat(requests("a", "success")).isEqualTo(2);

    older.close();
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void aBindingThatNobodyHoldsIsReplacedAndThenCollected() {
    WeakReference<UpstreamPool> old = bindAndForget();
    System.gc();

    UpstreamPool pool = pool(time, "a").build();
    PoolMetrics.of(pool).bindTo(registry);
    end(pool, "a", Outcome.SUCCESS, 1);
    System.gc();

    assertThat(requests("a", "success")).isOne();
    assertThat(old.get()).isNull();
  }

  private WeakReference<UpstreamPool> bindAndForget() {
    UpstreamPool pool = pool(time, "a").build();
    PoolMetrics.of(pool).bindTo(registry);
    return new WeakReference<>(pool);
  }
}

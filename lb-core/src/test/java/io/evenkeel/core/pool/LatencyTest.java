package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the value that strategies read as {@link Member#latencyNanos()}. */
class LatencyTest {
  private final VirtualTime time = new VirtualTime();
  private final UpstreamPool pool = pool(time, "a b").ejection(Ejection.off()).build();

  private void request(String name, long millis, Outcome outcome) {
    Lease lease = leaseOn(pool, name);
    time.advance(ofMillis(millis));
    lease.complete(outcome);
  }

  private double millisOf(String name) {
    return (double) member(pool, name).latencyNanos() / 1e6;
  }

  @Test
  void aPeakAndAResponseTenSecondsLaterCountAlike() {
    request("a", 100, Outcome.SUCCESS);
    time.advance(ofMillis(9980));
    request("a", 20, Outcome.SUCCESS);
    assertThat(millisOf("a")).isEqualTo(60);
  }

  @Test
  void aResponseWhoseThreadReadTheClockFirstButLockedLastTurnsNoTimeBack() {
    AtomicLong clock = new AtomicLong();
    UpstreamPool shared = pool(time, "a").clock(clock::get).build();
    Lease overtaken = leaseOn(shared, "a");
    Lease other = leaseOn(shared, "a");
    clock.set(2000);
    other.responded();
    clock.set(1000);
    overtaken.responded();
    clock.set(2000);
    assertThat(member(shared, "a").latencyAgeNanos()).isZero();
  }

  @Test
  void itsAgeCountsFromTheLastMeasurement() {
    request("a", 100, Outcome.SUCCESS);
    time.advance(ofSeconds(3));
    assertThat(ofNanos(member(pool, "a").latencyAgeNanos())).hasSeconds(3);
    assertThat(member(pool, "b").latencyAgeNanos()).isZero();
  }

  @Test
  void aFailureCountsAsTenTypicalResponses() {
    request("b", 10, Outcome.SUCCESS);
    request("b", 42, Outcome.SUCCESS); // the pool's average moves by 1/32 of the difference
    request("a", 0, Outcome.FAILURE);
    assertThat(millisOf("a")).isEqualTo(110);
  }

  @Test
  void aSlowFailureCountsInFull() {
    time.advance(ofSeconds(1));
    request("a", 5000, Outcome.TIMEOUT);
    assertThat(millisOf("a")).isEqualTo(5000);
  }

  @Test
  void repeatedFailuresDoubleItUntilItOutweighsTheOthersLoad() {
    pool.update(ups("a b=2"));
    IntStream.range(0, 5).forEach(unused -> leaseOn(pool, "b"));
    request("b", 10, Outcome.SUCCESS); // b now has three leases per unit of weight

    List<Double> latencies = new ArrayList<>();
    for (int failure = 0; failure < 4; failure++) {
      request("a", 0, Outcome.FAILURE);
      latencies.add(millisOf("a"));
    }
    assertThat(latencies).containsExactly(100.0, 200.0, 300.0, 300.0);
  }

  @Test
  void aCancelledWaitIsNoFirstMeasurement() {
    request("a", 100, Outcome.CANCELLED);
    assertThat(millisOf("a")).isZero();
  }

  @Test
  void aDrainDoesNotForgetIt() {
    request("a", 100, Outcome.SUCCESS);
    pool.drain(up("a"));
    pool.restore(up("a"));
    assertThat(millisOf("a")).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(longs = {-20_000, -10_001, -10_000, 0})
  void theFirstMeasurementIsTheSameWhereverTheClockBegins(long originMillis) {
    long origin = ofMillis(originMillis - 100).toNanos();
    UpstreamPool shifted = pool(time, "a").clock(() -> origin + time.nanoTime()).build();
    Lease lease = leaseOn(shifted, "a");
    time.advance(ofMillis(100));
    lease.complete(Outcome.SUCCESS);
    assertThat(ofNanos(lease.member().latencyNanos())).hasMillis(100);
  }
}

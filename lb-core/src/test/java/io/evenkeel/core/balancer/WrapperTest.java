package io.evenkeel.core.balancer;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.tally;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.evenkeel.core.Pools;
import io.evenkeel.core.internal.Hashes;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrapperTest {
  private static final Balancer INNER = Balancer.leastConnections();

  private final VirtualTime time = new VirtualTime();

  private UpstreamPool zoned(Balancer inner) {
    List<Upstream> upstreams = new ArrayList<>();
    ups("a b c d").forEach(upstream -> upstreams.add(upstream.withLabel(Upstream.ZONE, "here")));
    upstreams.add(up("far").withLabel(Upstream.ZONE, "there"));
    return pool(time, "")
        .upstreams(upstreams)
        .balancer(Balancer.preferZone("here", 0.75, inner))
        .build();
  }

  private static List<Upstream> fleet(int size) {
    return IntStream.range(0, size).mapToObj(index -> up("m" + index)).toList();
  }

  private Set<String> subset(int client, List<Upstream> upstreams) {
    UpstreamPool pool =
        pool(time, "").upstreams(upstreams).balancer(Balancer.subset(client, 10, INNER)).build();
    return tally(pool, 30).keySet();
  }

  @Test
  void aBackupServesOnlyWhileNoBetterTierCan() {
    UpstreamPool pool =
        pool(time, "")
            .upstreams(
                List.of(
                    up("last").withPriority(10), up("backup").withPriority(2), up("a"), up("b")))
            .balancer(Balancer.priorityTiers(INNER))
            .build();
    end(pool, "a", Outcome.FAILURE, 5);
    assertThat(tally(pool, 10)).containsOnlyKeys("b");
    end(pool, "b", Outcome.FAILURE, 5);
    assertThat(tally(pool, 10)).containsOnlyKeys("backup");
    time.advance(ofSeconds(30));
    assertThat(hold(pool, 3)).extracting(Pools::name).containsExactlyInAnyOrder("a", "b", "backup");
  }

  @Test
  void aZoneSpillsOverInProportionToWhatItLacks() {
    UpstreamPool pool = zoned(INNER);
    pool.drain(up("a"));
    assertThat(tally(pool, 300)).containsOnlyKeys("b", "c", "d");
    pool.drain(up("b"));
    assertThat(tally(pool, 9000).get("far")).isCloseTo(3000, withinPercentage(6));
    pool.drain(up("c"));
    pool.drain(up("d"));
    assertThat(tally(pool, 10)).containsOnlyKeys("far");
  }

  @Test
  void aSpillingZoneKeepsEachKeyInOnePlace() {
    UpstreamPool pool = zoned(Balancer.consistentHash());
    pool.drain(up("a"));
    pool.drain(up("b"));
    for (int key = 0; key < 50; key++) {
      LeaseRequest request = LeaseRequest.any().withHashKey("key" + key);
      assertThat(
              Stream.generate(() -> name(pool.tryAcquire(request).orElseThrow()))
                  .limit(10)
                  .distinct())
          .hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {64, 100, 333})
  void subsetsCoverTheFleetEvenlyForAnyNumberOfClients(int clients) {
    List<String> used = new ArrayList<>();
    for (int client = 0; client < clients; client++) {
      assertThat(subset(client, fleet(100))).hasSize(10).allMatch(used::add);
    }
    assertThat(tally(used).values())
        .hasSize(100)
        .allMatch(count -> Math.abs(count - clients / 10.0) <= 3);
  }

  @Test
  void aSubsetIgnoresListOrderAndHardlyMovesWhenAMemberJoins() {
    List<Upstream> reversed = new ArrayList<>(fleet(100));
    Collections.reverse(reversed);
    for (int client = 0; client < 50; client++) {
      Set<String> before = subset(client, fleet(100));
      assertThat(subset(client, reversed)).isEqualTo(before);
      assertThat(subset(client, fleet(101)))
          .filteredOn(before::contains)
          .hasSizeGreaterThanOrEqualTo(8);
    }
  }

  @Test
  void aSubsetThatIsAllDownFallsBackToTheRest() {
    UpstreamPool pool = pool(time, "a b c d e").balancer(Balancer.subset(3, 2, INNER)).build();
    tally(pool, 10).keySet().forEach(name -> pool.drain(up(name)));
    assertThat(tally(pool, 9)).hasSize(3);
  }

  @Test
  void aStrategyIsNamedWithItsWrappers() {
    assertThat(
            Stream.of(
                    INNER,
                    Balancer.priorityTiers(Balancer.roundRobin()),
                    Balancer.preferZone("here", Balancer.random()),
                    Balancer.subset(0, 3, Balancer.twoChoices()),
                    Balancer.peakEwma(),
                    Balancer.adaptive(),
                    Balancer.consistentHash(),
                    Balancer.consistentHash(1.25))
                .map(Balancer::toString))
        .containsExactly(
            "least-connections",
            "round-robin in priority tiers",
            "random preferring zone here",
            "two-choices on a subset of 3",
            "peak-ewma",
            "adaptive",
            "consistent-hash",
            "consistent-hash bounded at 1.25");
  }

  @Test
  void aZoneWithFullMembersSpillsOnlyWhenAllAreFull() {
    UpstreamPool pool = zoned(INNER);
    pool.reconfigure(pool.toBuilder().maxInFlight(1));
    hold(pool, 3);
    assertThat(tally(pool, 50)).doesNotContainKey("far");
    hold(pool, 1);
    assertThat(tally(pool, 5)).containsOnlyKeys("far");
  }

  @Test
  void aZoneKeepsWhatNoOtherCanTake() {
    UpstreamPool pool = zoned(INNER);
    List.of("a", "b", "c", "far").forEach(name -> pool.drain(up(name)));
    assertThat(tally(pool, 50)).containsOnlyKeys("d");
  }

  @Test
  void aMemberWithoutWeightTakesNoPlaceInASubset() {
    List<Upstream> halfDisabled =
        IntStream.range(0, 40).mapToObj(index -> up("m" + index).withWeight(index % 2)).toList();
    assertThat(subset(0, halfDisabled)).hasSize(10);
  }

  @Test
  void theSecondAndThirdClientBeginAHalfAndAQuarterOfTheWayRound() {
    List<String> circle =
        fleet(40).stream()
            .sorted(Comparator.comparingLong(it -> Hashes.draw(Hashes.seed(it.authority()), 0)))
            .map(Pools::name)
            .toList();
    assertThat(subset(1, fleet(40))).hasSameElementsAs(circle.subList(20, 30));
    assertThat(subset(2, fleet(40))).hasSameElementsAs(circle.subList(10, 20));
  }

  @Test
  void theSameKeysLeaveASpillingZoneEachTime() {
    UpstreamPool pool = zoned(INNER);
    pool.drain(up("a"));
    pool.drain(up("b"));
    Supplier<List<Boolean>> leaving =
        () ->
            IntStream.range(0, 50)
                .mapToObj(
                    key ->
                        pool.tryAcquire(LeaseRequest.any().withHashKey("key" + key)).orElseThrow())
                .map(lease -> name(lease).equals("far"))
                .toList();
    assertThat(leaving.get()).contains(true, false).isEqualTo(leaving.get());
  }
}

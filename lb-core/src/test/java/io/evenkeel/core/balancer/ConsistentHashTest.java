package io.evenkeel.core.balancer;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.tally;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ConsistentHashTest {
  private final VirtualTime time = new VirtualTime();

  private UpstreamPool hashing(String names) {
    return pool(time, names).balancer(Balancer.consistentHash()).build();
  }

  private static String fleet(int size) {
    return IntStream.range(0, size).mapToObj(index -> "m" + index).collect(joining(" "));
  }

  private static LeaseRequest key(int number) {
    return LeaseRequest.any().withHashKey("kü-" + number);
  }

  private static List<String> owners(UpstreamPool pool, int keys) {
    List<String> owners = new ArrayList<>();
    for (int number = 0; number < keys; number++) {
      try (Lease lease = pool.tryAcquire(key(number)).orElseThrow()) {
        owners.add(name(lease));
      }
    }
    return owners;
  }

  /** The expected owners come from a separate program that follows the manual's definition. */
  @Test
  void theHashIsFixedWhateverTheOrderOfTheList() {
    for (String names : List.of("a b=2 c d=3 e", "e d=3 a c b=2")) {
      assertThat(String.join("", owners(hashing(names), 60)))
          .isEqualTo("ecabdbadbeaccdaddcbdddddbedddbddbbcddbbcccddddbcdebddaaeadda");
    }
  }

  @Test
  @Tag("slow")
  void theFullestOfAHundredHoldsAtMost115PercentOfTheMean() {
    Collection<Integer> shares = tally(owners(hashing(fleet(100)), 1_000_000)).values();
    assertThat(shares).hasSize(100).allMatch(share -> share >= 8_500 && share <= 11_500);
  }

  @Test
  void aMemberThatLeavesOrFailsMovesOnlyItsOwnKeys() {
    UpstreamPool pool = hashing(fleet(20));
    List<String> before = owners(pool, 40_000);
    pool.drain(up("m19"));
    List<String> without = owners(pool, 40_000);
    pool.update(ups(fleet(19)));
    assertThat(owners(pool, 40_000)).isEqualTo(without);

    List<Integer> moved =
        IntStream.range(0, 40_000)
            .filter(key -> !before.get(key).equals(without.get(key)))
            .boxed()
            .toList();
    assertThat(moved.size()).isCloseTo(40_000 / 20, withinPercentage(15));
    assertThat(moved.stream().map(before::get)).containsOnly("m19");
    assertThat(moved.stream().map(without::get).distinct()).hasSize(19);
  }

  @Test
  void keysFollowWeightsOfAnyScale() {
    for (String names : List.of("a=3 b c=0", "a=900000 b=300000")) {
      assertThat(tally(owners(hashing(names), 20_000)).get("a"))
          .isCloseTo(15_000, withinPercentage(5));
    }
  }

  @Test
  void aRetryGoesWhereTheKeyWouldGoWithoutItsMember() {
    UpstreamPool pool = hashing("a b c");
    List<String> without = owners(hashing("b c"), 100);
    for (int number = 0; number < 100; number++) {
      assertThat(name(pool.tryAcquire(key(number).avoiding(up("a"))).orElseThrow()))
          .isEqualTo(without.get(number));
    }
  }

  @Test
  void aRequestWithoutAKeyGoesToTheLeastLoaded() {
    UpstreamPool pool = hashing("a b");
    leaseOn(pool, "a");
    assertThat(tally(pool, 10)).containsOnlyKeys("b");
  }

  @Test
  void aBoundSpreadsAHotKeyAndLeavesAColdOneAlone() {
    UpstreamPool pool = pool(time, fleet(10)).balancer(Balancer.consistentHash(1.25)).build();
    assertThat(owners(pool, 100)).isEqualTo(owners(hashing(fleet(10)), 100));
    for (int request = 0; request < 800; request++) {
      assertThat(pool.tryAcquire(key(0))).isPresent();
    }
    assertThat(pool.members().stream().mapToInt(Member::inFlight).max()).hasValue(100);
  }

  @Test
  void aBoundFollowsTheWeightsOfThoseWhoAreUsable() {
    UpstreamPool pool = pool(time, "a=3 b c=5").balancer(Balancer.consistentHash(1)).build();
    leaseOn(pool, "c");
    pool.drain(up("c"));
    for (int request = 0; request < 40; request++) {
      assertThat(pool.tryAcquire(key(0))).isPresent();
    }
    assertThat(pool.members()).extracting(Member::inFlight).containsExactly(30, 10, 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Balancer.consistentHash(0.99))
        .withMessageContaining("load-factor");
  }
}

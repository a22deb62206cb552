package io.evenkeel.core.balancer;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.internal.Hashes;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.testing.BalancerFixture;
import io.evenkeel.core.testing.FakeMember;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashRingTest {
  private final BalancerFixture fixture = BalancerFixture.of(Balancer.consistentHash());

  /** The manual's definition, with no shortcut. */
  private static double score(Member member, String key) {
    double best = Double.POSITIVE_INFINITY;
    for (int point = 0; point < 32; point++) {
      long at = Hashes.draw(Hashes.seed(member.upstream().authority()), point) >>> 24;
      for (int probe = 0; probe < 16; probe++) {
        long from = ~Hashes.draw(Hashes.seed(key), probe) >>> 24;
        best = Math.min(best, Math.floorMod(at - from, 1L << 40) / member.effectiveWeight());
      }
    }
    return best;
  }

  @Test
  void keysGoWhereTheDefinitionSaysAtAnyWeightsAndStates() {
    SplittableRandom random = new SplittableRandom(1);
    List<FakeMember> members = new ArrayList<>();
    for (int round = 0; round < 40; round++) {
      int weight = (int) Math.pow(10, random.nextDouble(6));
      members.add(fixture.add(Upstream.of("m" + round, 80).withWeight(weight)));
      for (int number = 0; number < 25; number++) {
        FakeMember changed = members.get(random.nextInt(members.size()));
        int full = changed.upstream().weight();
        changed.setState(random.nextInt(full) < 30 ? MemberState.AVAILABLE : MemberState.DRAINING);
        changed.setEffectiveWeight(full * (random.nextBoolean() ? 1 : 0.05));
        Upstream avoided = members.get(random.nextInt(members.size())).upstream();
        String key = round + "-" + number;

        Optional<Member> expected =
            members.stream()
                .<Member>map(it -> it)
                .filter(it -> it.isUsable() && !it.upstream().equals(avoided))
                .min(Comparator.comparingDouble(it -> score(it, key)));
        assertThat(fixture.pick(LeaseRequest.any().withHashKey(key).avoiding(avoided)))
            .isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, true", "500, true", "1, false"})
  void heavyMembersThatCannotServeDoNotMakeAPickWalkTheRing(int heavy, boolean drained) {
    MemberState state = drained ? MemberState.DRAINING : MemberState.AVAILABLE;
    AtomicLong reads = new AtomicLong();
    List<Member> members = new ArrayList<>();
    for (int index = 0; index < 1000; index++) {
      FakeMember member =
          fixture.add(Upstream.of("m" + index, 80).withWeight(index < heavy ? 1_000_000 : 1));
      members.add(counting(index < heavy ? member.setState(state) : member, reads));
    }
    HashRing ring = new HashRing(new FixedRoster(members, new SplittableRandom(1)));

    reads.set(0);
    for (int key = 0; key < 10; key++) {
      assertThat(ring.find("key-" + key, member -> member.upstream().weight() == 1)).isNotNull();
    }

    assertThat(reads.get() / 10).as("reads of members for each pick").isLessThan(200);
  }

  private static Member counting(Member member, AtomicLong reads) {
    return (Member)
        Proxy.newProxyInstance(
            Member.class.getClassLoader(),
            new Class<?>[] {Member.class},
            (proxy, method, arguments) -> {
              reads.incrementAndGet();
              return method.invoke(member, arguments);
            });
  }

  private record FixedRoster(List<Member> members, RandomGenerator random) implements Roster {
    @Override
    public void watch(Member member, Runnable watcher) {}
  }
}

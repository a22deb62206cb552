package io.evenkeel.core.balancer;

import static io.evenkeel.core.Pools.hold;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.sequence;
import static io.evenkeel.core.Pools.tally;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.core.Pools;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.BalancerFixture;
import io.evenkeel.core.testing.FakeMember;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RotationTest {
  private final VirtualTime time = new VirtualTime();

  static Stream<Balancer> rotating() {
    return Stream.of(Balancer.leastConnections(), Balancer.roundRobin());
  }

  @ParameterizedTest
  @MethodSource("rotating")
  void oneRequestAtATimeFollowsTheWeights(Balancer balancer) {
    UpstreamPool pool = pool(time, "a=3 b c=0").balancer(balancer).build();
    assertThat(tally(pool, 400)).isEqualTo(Map.of("a", 300, "b", 100));
  }

  @ParameterizedTest
  @MethodSource("rotating")
  void theMemberAfterAnUnusableOneGetsNoExtraShare(Balancer balancer) {
    UpstreamPool pool = pool(time, "a b c d").balancer(balancer).build();
    pool.drain(up("b"));
    assertThat(tally(pool, 300)).isEqualTo(Map.of("a", 100, "c", 100, "d", 100));
  }

  @ParameterizedTest
  @MethodSource("rotating")
  void aMemberThatReturnsGetsNoExtraTurns(Balancer balancer) {
    for (String members : List.of("a b", "a=10 b=10")) {
      UpstreamPool pool = pool(time, members).balancer(balancer).build();
      pool.drain(up("b"));
      sequence(pool, 1000);
      pool.restore(up("b"));
      assertThat(tally(pool, 10).get("b")).as(members).isBetween(5, 6);
    }
  }

  @ParameterizedTest
  @MethodSource("rotating")
  void frequentUpdatesFavourNoMember(Balancer balancer) {
    UpstreamPool pool = pool(time, "a=2 b c").balancer(balancer).build();
    List<String> firsts = new ArrayList<>();
    for (int update = 0; update < 4000; update++) {
      pool.update(ups("a=2 b c"));
      firsts.addAll(sequence(pool, 1));
    }
    assertThat(tally(firsts).get("a")).isBetween(1850, 2150);
    assertThat(tally(firsts).get("b")).isBetween(850, 1150);
  }

  @ParameterizedTest
  @MethodSource("rotating")
  void sharesStayExactAcrossManyRebasesOfVirtualTime(Balancer balancer) {
    UpstreamPool pool = pool(time, "a=3 b").balancer(balancer).build();
    assertThat(tally(pool, 1_200_000)).isEqualTo(Map.of("a", 900_000, "b", 300_000));
  }

  @Test
  void roundRobinSpreadsAHeavyMembersTurns() {
    UpstreamPool pool = pool(time, "a=4 b=2 c=2").balancer(Balancer.roundRobin()).build();
    assertThat(String.join("", sequence(pool, 80))).doesNotContain("aaa", "bb", "cc");
  }

  @Test
  void roundRobinIgnoresLoad() {
    UpstreamPool pool = pool(time, "a b").balancer(Balancer.roundRobin()).build();
    hold(pool, 1);
    assertThat(tally(pool, 100)).isEqualTo(Map.of("a", 50, "b", 50));
  }

  @Test
  void leastConnectionsHoldsLoadInProportionToWeight() {
    UpstreamPool pool = pool(time, "a=3 b c=2").build();
    List<Lease> held = hold(pool, 60);
    assertThat(pool.members()).extracting(Member::inFlight).containsExactly(30, 10, 20);

    held.stream().filter(lease -> name(lease).equals("b")).forEach(Lease::close);
    assertThat(hold(pool, 10)).extracting(Pools::name).containsOnly("b");
  }

  @Test
  void aRetryGetsTheLeastLoadedOfThoseItDoesNotAvoid() {
    BalancerFixture fixture = BalancerFixture.of(Balancer.leastConnections());
    List<FakeMember> byLoad = new ArrayList<>();
    IntStream.range(0, 20)
        .forEach(index -> byLoad.add(fixture.add("m" + index + ":80").setInFlight(index * 7 % 20)));
    byLoad.sort(Comparator.comparingInt(Member::inFlight));

    LeaseRequest retry = LeaseRequest.any();
    for (FakeMember next : byLoad) {
      assertThat(fixture.pick(retry)).contains(next);
      retry = retry.avoiding(next.upstream());
    }
  }

  @Test
  void aRampingMemberKeepsItsShareAcrossARebaseOfVirtualTime() {
    BalancerFixture fixture = BalancerFixture.of(Balancer.leastConnections());
    fixture.add("a:80").setInFlight(1);
    FakeMember ramping = fixture.add("b:80").setEffectiveWeight(0.25);
    assertThat(fixture.tally(200_000).get(ramping)).isCloseTo(40_000, within(2));
  }

  @Test
  void membersAtDifferentPointsOfTheirRampsEachGetTheirShare() {
    BalancerFixture fixture = BalancerFixture.of(Balancer.leastConnections());
    fixture.add("a:80").setInFlight(1);
    FakeMember early = fixture.add("b:80").setEffectiveWeight(0.05);
    FakeMember late = fixture.add("c:80").setEffectiveWeight(0.5);
    Map<Member, Integer> picks = fixture.tally(3100);
    assertThat(picks.get(early)).isCloseTo(100, within(2));
    assertThat(picks.get(late)).isCloseTo(1000, within(2));
  }
}

package io.evenkeel.core.balancer;

import static io.evenkeel.core.Pools.end;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.sequence;
import static io.evenkeel.core.Pools.tally;
import static io.evenkeel.core.Pools.up;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.BalancerFixture;
import io.evenkeel.core.testing.FakeMember;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Outcome;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DrawTest {
  private final VirtualTime time = new VirtualTime();

  static Stream<Balancer> drawing() {
    return Stream.of(Balancer.random(), Balancer.twoChoices(), Balancer.peakEwma());
  }

  @ParameterizedTest
  @MethodSource("drawing")
  void idleMembersShareByWeightWhoeverIsDown(Balancer balancer) {
    UpstreamPool pool = pool(time, "a=5 b=9 c=3 d=2 e=0").balancer(balancer).build();
    pool.drain(up("b"));
    Map<String, Integer> tally = tally(pool, 20_000);
    assertThat(tally).containsOnlyKeys("a", "c", "d");
    assertThat(tally.get("a")).isCloseTo(10_000, withinPercentage(3));
    assertThat(tally.get("d")).isCloseTo(4_000, withinPercentage(5));
  }

  @Test
  void twoChoicesNeverDrawsOneMemberTwice() {
    BalancerFixture fixture = BalancerFixture.of(Balancer.twoChoices());
    FakeMember busy = fixture.add(up("a").withWeight(1000)).setInFlight(1);
    fixture.add(up("b"));
    assertThat(fixture.tally(1000)).containsEntry(busy, 0);
  }

  @Test
  void twoChoicesComparesLoadRelativeToWeight() {
    BalancerFixture fixture = BalancerFixture.of(Balancer.twoChoices());
    FakeMember big = fixture.add(up("a").withWeight(4)).setInFlight(7);
    fixture.add(up("b")).setInFlight(2);
    assertThat(fixture.tally(100)).containsEntry(big, 100);
  }

  @ParameterizedTest
  @MethodSource("drawing")
  void aMemberThatOneRequestAvoidedIsThereForTheNext(Balancer balancer) {
    UpstreamPool pool = pool(time, "a b c d e f g h i j").balancer(balancer).build();
    end(pool, "j", Outcome.CANCELLED, 20);
    assertThat(tally(pool, 200)).hasSize(10);
  }

  @Test
  void peakEwmaWeighsLoadButNotLatencyByWeight() {
    BalancerFixture fixture = BalancerFixture.of(Balancer.peakEwma());
    FakeMember big = fixture.add(up("a").withWeight(4)).setLatency(ofMillis(10)).setInFlight(4);
    FakeMember small = fixture.add(up("b")).setLatency(ofMillis(21));
    assertThat(fixture.tally(20)).containsEntry(big, 20);
    small.setLatency(ofMillis(19));
    assertThat(fixture.tally(20)).containsEntry(small, 20);
  }

  @Test
  void peakEwmaTakesARampingMemberToBeThatMuchSlower() {
    BalancerFixture fixture = BalancerFixture.of(Balancer.peakEwma());
    FakeMember ramping =
        fixture.add(up("a").withWeight(2)).setLatency(ofMillis(10)).setEffectiveWeight(0.5);
    FakeMember warm = fixture.add(up("b")).setLatency(ofMillis(39));
    assertThat(fixture.tally(20)).containsEntry(warm, 20);
    warm.setLatency(ofMillis(41));
    assertThat(fixture.tally(20)).containsEntry(ramping, 20);
  }

  @Test
  void theLowestDrawSkipsAMemberThatIsOut() {
    // The generator returns 0 first and counts its calls, so the test sees a draw wasted on the
    // drained member.
    long[] draws = {0};
    UpstreamPool pool =
        pool(new VirtualTime(), "a b").balancer(Balancer.random()).random(() -> draws[0]++).build();
    pool.drain(up("a"));
    assertThat(sequence(pool, 1)).containsExactly("b");
    assertThat(draws[0]).isOne();
  }
}

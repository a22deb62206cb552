package io.evenkeel.core.testing;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Pick;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BalancerFixtureTest {
  private static final Key<Integer> COST = Key.named("cost");

  private final List<String> heard = new ArrayList<>();
  private final List<Pick> picks = new ArrayList<>();
  private final Balancer observer =
      roster -> {
        roster
            .members()
            .forEach(member -> roster.watch(member, () -> heard.add(member.toString())));
        return pick -> {
          picks.add(pick);
          return roster.members().stream().filter(pick::allows).findFirst().orElse(null);
        };
      };
  private final BalancerFixture fixture = BalancerFixture.of(observer);

  @Test
  void aMemberStartsAvailableIdleAndUnmeasured() {
    FakeMember member = fixture.add(Upstream.of("a:80").withWeight(3));
    fixture.time().advance(ofSeconds(1));
    assertThat(member.state()).isEqualTo(MemberState.AVAILABLE);
    assertThat(member.reason()).isNotBlank();
    assertThat(member.effectiveWeight()).isEqualTo(3);
    assertThat(member.inFlight()).isZero();
    assertThat(member.latencyNanos()).isZero();
    assertThat(member.latencyAgeNanos()).isZero();
  }

  @Test
  void aMemberWithoutWeightIsNeverUsable() {
    FakeMember member = fixture.add(Upstream.of("a:80").withWeight(0));
    assertThat(member.state()).isEqualTo(MemberState.DISABLED);
    assertThat(member.setState(MemberState.AVAILABLE).isUsable()).isFalse();
  }

  @Test
  void latenciesAndReportsAgeWithTheFixturesTime() {
    fixture.time().advance(ofSeconds(1));
    FakeMember member = fixture.add("a:80").setLatency(ofMillis(7)).setReport(COST, 4);
    fixture.time().advance(ofSeconds(2));
    assertThat(ofNanos(member.latencyNanos())).hasMillis(7);
    assertThat(ofNanos(member.latencyAgeNanos())).hasSeconds(2);
    assertThat(member.report(COST).orElseThrow()).hasToString("4, 2000 ms old");
  }

  @Test
  void anEffectiveWeightLiesAboveZeroAndWithinTheWeight() {
    FakeMember member = fixture.add("a:80");
    assertThat(member.setEffectiveWeight(1).effectiveWeight()).isOne();
    for (double wrong : new double[] {0, 1.01, Double.NaN}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> member.setEffectiveWeight(wrong))
          .withMessageContaining("above 0 and at most 1");
    }
  }

  @Test
  void aPickShowsTheRequestAndTheTime() {
    fixture.add("a:80");
    fixture.time().advance(ofNanos(5));
    fixture.pick(LeaseRequest.any().withHashKey("user").withAttribute(COST, 3));
    Pick pick = picks.get(0);
    assertThat(pick.hashKey()).contains("user");
    assertThat(pick.attribute(COST)).contains(3);
    assertThat(pick.nanoTime()).isEqualTo(5);
  }

  @Test
  void onlyTheCurrentPickerIsNotifiedAndOnlyOfCurrentMembers() {
    FakeMember stays = fixture.add("a:80");
    FakeMember leaves = fixture.add("b:80");
    fixture.pick();
    fixture.remove(leaves);
    fixture.pick();

    stays.setInFlight(1);
    leaves.setInFlight(1);
    assertThat(heard).containsExactly("a:80");
  }

  @Test
  void aTallyListsEveryMemberInOrder() {
    FakeMember down = fixture.add("a:80").setState(MemberState.UNHEALTHY);
    FakeMember well = fixture.add("b:80");
    assertThat(fixture.tally(3)).containsExactly(entry(down, 0), entry(well, 3));
  }

  @Test
  void aStrategyThatBeginsToWatchTooLateFailsAsItWouldInAPool() {
    Balancer late =
        roster ->
            pick -> {
              roster.watch(roster.members().get(0), () -> {});
              return null;
            };
    BalancerFixture strict = BalancerFixture.of(late);
    strict.add("a:80");
    assertThatIllegalStateException()
        .isThrownBy(strict::pick)
        .withMessageContaining("only while making its picker");
  }
}

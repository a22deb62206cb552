package io.evenkeel.core.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Pick;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that the contract's random inputs cover every situation that a strategy can meet. */
class ContractSituationsTest {
  private final Set<String> seen = new HashSet<>();

  private final Balancer observer =
      roster ->
          pick -> {
            List<Member> members = roster.members();
            note("a key", pick.hashKey().isPresent());
            note("no key", pick.hashKey().isEmpty());
            note("no members", members.isEmpty());
            note(
                "all down",
                !members.isEmpty()
                    && members.stream().allMatch(it -> it.state() == MemberState.UNHEALTHY));
            note(
                "all avoided",
                members.stream().filter(Member::isUsable).count() > 5
                    && members.stream().noneMatch(pick::allows));
            note("a large fleet", members.size() > 12);
            members.forEach(member -> look(member, pick));
            return members.stream().filter(pick::allows).findFirst().orElse(null);
          };

  private void look(Member member, Pick pick) {
    Upstream upstream = member.upstream();
    note("unhealthy", member.state() == MemberState.UNHEALTHY);
    note("weightless", upstream.weight() == 0);
    note("a backup", upstream.priority() > 0);
    note("busy", member.inFlight() > 0);
    note("an old latency", member.latencyAgeNanos() > 0);
    note("ramping", member.effectiveWeight() < upstream.weight());
    note("avoided", member.isUsable() && !pick.allows(member));
  }

  private void note(String situation, boolean arose) {
    if (arose) {
      seen.add(situation);
    }
  }

  private void run(String name) {
    BalancerContract.checks(observer).stream()
        .filter(check -> check.toString().equals(name))
        .forEach(BalancerContract.Check::run);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "never picks a member it may not use",
        "finds a member when one is usable",
        "repeats under one seed"
      })
  void membersAndRequestsVaryInAllThatAStrategyCanSee(String check) {
    run(check);
    assertThat(seen)
        .contains(
            "a key",
            "no key",
            "unhealthy",
            "weightless",
            "a backup",
            "busy",
            "an old latency",
            "ramping",
            "avoided");
  }

  @Test
  void thereAreThreeWaysForNoneToBeUsable() {
    run("ends when none is usable");
    assertThat(seen).contains("all avoided", "all down", "no members");
  }

  @Test
  void updatesGrowTheFleet() {
    run("survives updates");
    assertThat(seen).contains("a large fleet");
  }
}

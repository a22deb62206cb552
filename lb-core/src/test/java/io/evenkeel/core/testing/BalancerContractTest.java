package io.evenkeel.core.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.upstream.Member;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BalancerContractTest {
  @TestFactory
  Stream<DynamicTest> everyBuiltInStrategyKeepsIt() {
    return Stream.of(
            Balancer.leastConnections(),
            Balancer.roundRobin(),
            Balancer.random(),
            Balancer.twoChoices(),
            Balancer.peakEwma(),
            Balancer.adaptive(),
            Balancer.consistentHash(),
            Balancer.consistentHash(1))
        .flatMap(
            plain ->
                Stream.of(
                    plain,
                    Balancer.priorityTiers(plain),
                    Balancer.preferZone("a", plain),
                    Balancer.subset(5, 3, plain),
                    Balancer.priorityTiers(Balancer.preferZone("a", Balancer.subset(1, 2, plain)))))
        .flatMap(
            balancer ->
                BalancerContract.checks(balancer).stream()
                    .map(check -> dynamicTest(balancer + " " + check.name(), check::run)));
  }

  private static Member first(Stream<Member> members) {
    return members.findFirst().orElse(null);
  }

  static Stream<Arguments> broken() {
    Balancer ignoresAvoidance =
        roster -> pick -> first(roster.members().stream().filter(Member::isUsable));
    Balancer givesUpEarly =
        roster -> pick -> first(roster.members().stream().limit(1).filter(pick::allows));
    Balancer spins =
        roster ->
            pick -> {
              List<Member> members = roster.members();
              Stream<Member> endless =
                  Stream.generate(() -> members.get(pick.random().nextInt(members.size())));
              return first(endless.filter(pick::allows));
            };
    IdentityHashMap<Object, List<Member>> firstSeen = new IdentityHashMap<>();
    Balancer keepsItsFirstRoster =
        roster -> {
          List<Member> stale =
              firstSeen.computeIfAbsent(roster.random(), fleet -> roster.members());
          return pick -> first(stale.stream().filter(pick::allows));
        };
    SplittableRandom own = new SplittableRandom(7);
    Balancer hasItsOwnDice =
        roster ->
            pick -> {
              List<Member> allowed = roster.members().stream().filter(pick::allows).toList();
              return allowed.isEmpty() ? null : allowed.get(own.nextInt(allowed.size()));
            };
    return Stream.of(
        arguments(ignoresAvoidance, "never picks a member it may not use", "may not use"),
        arguments(givesUpEarly, "finds a member when one is usable", "found no member"),
        arguments(spins, "ends when none is usable", "does not end"),
        arguments(keepsItsFirstRoster, "survives updates", "the strategy"),
        arguments(hasItsOwnDice, "repeats under one seed", "two runs differ"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("broken")
  void eachCheckCanFail(Balancer broken, String name, String complaint) {
    BalancerContract.Check check =
        BalancerContract.checks(broken).stream()
            .filter(it -> it.name().equals(name))
            .findAny()
            .orElseThrow();
    assertThatThrownBy(check::run)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(name, complaint);
  }
}

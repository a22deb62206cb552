package io.evenkeel.core.health;

import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.upstream.Outcome.CANCELLED;
import static io.evenkeel.core.upstream.Outcome.SUCCESS;
import static io.evenkeel.core.upstream.Outcome.UNAVAILABLE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that a request can cause eject only a member that is worse than its peers. */
class ComparisonTest {

  private static final LeaseRequest STICKY = LeaseRequest.any().preferring(up("a"));

  private final VirtualTime time = new VirtualTime();
  private SplittableRandom random = new SplittableRandom(5);
  private final Set<String> ejected = new TreeSet<>();
  private UpstreamPool pool;

  static List<Balancer> strategies() {
    return List.of(
        Balancer.leastConnections(),
        Balancer.roundRobin(),
        Balancer.random(),
        Balancer.twoChoices(),
        Balancer.consistentHash(),
        Balancer.consistentHash(1.25));
  }

  private void start(String members, Balancer strategy) {
    pool = pool(time, members).random(random.split()).balancer(strategy).build();
    pool.addListener(
        event -> {
          if (event.state() == MemberState.EJECTED) {
            ejected.add(name(event.member().upstream()));
          }
        });
  }

  private void startWithBackup() {
    start("", Balancer.priorityTiers(Balancer.leastConnections()));
    pool.update(List.of(up("a"), up("b").withPriority(1)));
  }

  private LeaseRequest anyUser() {
    return LeaseRequest.any().withHashKey("user-" + random.nextInt(1000));
  }

  /** Sends requests one after another, and returns who got them. */
  private List<String> send(int count, LeaseRequest request, Consumer<Lease> work) {
    List<String> names = new ArrayList<>();
    for (int sent = 0; sent < count; sent++) {
      Lease lease = pool.tryAcquire(request).orElseThrow();
      names.add(name(lease));
      work.accept(lease);
    }
    return names;
  }

  /** Returns how many of the requests went to a. */
  private int sendForUsers(int count, Consumer<Lease> work) {
    return Collections.frequency(
        Stream.generate(() -> send(1, anyUser(), work).get(0)).limit(count).toList(), "a");
  }

  private int sendUntilEjected(Consumer<Lease> work) {
    int toA = 0;
    for (int sent = 0; sent < 2000 && ejected.isEmpty(); sent++) {
      toA += sendForUsers(1, work);
    }
    assertThat(ejected).containsExactly("a");
    return toA;
  }

  private Consumer<Lease> after(int millis, Outcome outcome) {
    return lease -> {
      time.advance(ofMillis(millis));
      lease.complete(outcome);
    };
  }

  private Consumer<Lease> onlyOn(String members, Consumer<Lease> fault) {
    return lease -> (members.contains(name(lease)) ? fault : after(10, SUCCESS)).accept(lease);
  }

  // What fails alike everywhere.

  @ParameterizedTest
  @MethodSource("strategies")
  void oneClientsBadUrlEjectsNobody(Balancer strategy) {
    start("a b c", strategy);
    LeaseRequest client = anyUser();
    for (int burst = 1; burst < 60; burst++) {
      send(burst, client, after(1, UNAVAILABLE));
      sendForUsers(random.nextInt(20), after(10, SUCCESS));
    }
    send(1000, client, after(100, UNAVAILABLE));
    assertThat(ejected).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.3, 0.5, 0.7, 0.9})
  void aSteadyShareOfBadRequestsEjectsNobody(double share) {
    start("a b", Balancer.random());
    sendForUsers(2000, after(1, SUCCESS));
    sendForUsers(
        20_000,
        lease -> after(1, random.nextDouble() < share ? UNAVAILABLE : SUCCESS).accept(lease));
    assertThat(ejected).isEmpty();
  }

  @RepeatedTest(20)
  void aBadUrlInStepWithTheRotationEjectsNobody(RepetitionInfo repetition) {
    random = new SplittableRandom(repetition.getCurrentRepetition());
    start("a b", Balancer.roundRobin());
    for (int page = 0; page < 500; page++) {
      send(1, LeaseRequest.any(), after(10, SUCCESS));
      send(1, LeaseRequest.any(), after(1, UNAVAILABLE));
    }
    assertThat(ejected).isEmpty();
  }

  @Test
  void aBadUrlMovesNoKey() {
    start("a b c", Balancer.consistentHash());
    List<LeaseRequest> users = Stream.generate(this::anyUser).limit(30).toList();
    List<List<String>> homes = users.stream().map(it -> send(1, it, after(10, SUCCESS))).toList();
    for (int round = 0; round < 50; round++) {
      assertThat(send(30, users.get(0), after(1, UNAVAILABLE))).containsOnly(homes.get(0).get(0));
      assertThat(users.stream().map(it -> send(1, it, after(10, SUCCESS)))).isEqualTo(homes);
    }
  }

  @Test
  void aBadUrlMovesNoSession() {
    start("a b c", Balancer.leastConnections());
    for (int round = 0; round < 50; round++) {
      assertThat(send(30, STICKY, after(1, UNAVAILABLE))).containsOnly("a");
      send(6, LeaseRequest.any(), after(10, SUCCESS));
      assertThat(send(3, STICKY, after(10, SUCCESS))).containsOnly("a");
    }
    assertThat(ejected).isEmpty();
  }

  @Test
  void aBadUrlKeepsThePrimary() {
    startWithBackup();
    assertThat(send(30, LeaseRequest.any(), after(10, UNAVAILABLE))).containsOnly("a");
    assertThat(send(20, LeaseRequest.any(), after(10, SUCCESS))).containsOnly("a");

    List<String> aMinute = send(6000, LeaseRequest.any(), after(10, UNAVAILABLE));
    assertThat(Collections.frequency(aMinute, "b")).isBetween(1, 6);
    assertThat(ejected).isEmpty();
  }

  @Test
  void aRequestThatBreaksItsConnectionEverywhereEjectsNobody() {
    start("a b c", Balancer.roundRobin());
    sendForUsers(300, ((Consumer<Lease>) Lease::connected).andThen(after(1, Outcome.FAILURE)));
    assertThat(ejected).isEmpty();
  }

  // A member that is worse.

  @ParameterizedTest
  @MethodSource("strategies")
  void aMemberThatFailsEverythingGoesSoonAndReturnsSoon(Balancer strategy) {
    start("a b c", strategy);
    assertThat(sendUntilEjected(onlyOn("a", after(1, UNAVAILABLE)))).isBetween(8, 20);
    assertThat(member(pool, "a").reason()).endsWith("while its peers served; out for 1s");

    time.advance(ofSeconds(1));
    sendForUsers(30, after(10, SUCCESS));
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMemberThatFailsAfterTheHeadOrDropsItsConnectionsGoes(boolean afterTheHead) {
    start("a b c", Balancer.roundRobin());
    Consumer<Lease> fault =
        afterTheHead
            ? ((Consumer<Lease>) Lease::responded).andThen(after(1, UNAVAILABLE))
            : ((Consumer<Lease>) Lease::connected).andThen(after(1, Outcome.FAILURE));
    assertThat(sendUntilEjected(onlyOn("a", fault))).isBetween(8, 20);
  }

  @ParameterizedTest
  @CsvSource({"5, 30s", "30, 1s"})
  void aMemberThatRelapsesSoonStaysOutForLonger(int secondsWell, String out) {
    start("a b c", Balancer.roundRobin());
    sendUntilEjected(onlyOn("a", after(1, UNAVAILABLE)));
    sendForUsers(110 + 100 * secondsWell, after(10, SUCCESS));
    ejected.clear();
    sendUntilEjected(onlyOn("a", after(1, UNAVAILABLE)));
    assertThat(member(pool, "a").reason()).endsWith("out for " + out);
  }

  @Test
  void aMemberThatFailsEverythingGoesAmidBadRequests() {
    start("a b c", Balancer.roundRobin());
    sendUntilEjected(
        lease -> onlyOn(random.nextInt(4) == 0 ? "abc" : "a", after(1, UNAVAILABLE)).accept(lease));
  }

  @Test
  void aPrimaryThatServesNobodyGivesWayAfterThreeSeconds() {
    startWithBackup();
    assertThat(sendUntilEjected(onlyOn("a", after(100, UNAVAILABLE)))).isBetween(31, 45);
  }

  @Test
  void aPrimaryGivesWayEvenIfTheBackupOnceFailedABadUrl() {
    startWithBackup();
    assertThat(send(40, LeaseRequest.any(), after(100, UNAVAILABLE))).contains("b");
    send(1, LeaseRequest.any(), after(60_000, SUCCESS));
    sendUntilEjected(onlyOn("a", after(100, UNAVAILABLE)));
  }

  @Test
  void sessionsLeaveAMemberThatServesNobody() {
    start("a b c", Balancer.leastConnections());
    send(60, STICKY, onlyOn("a", after(100, UNAVAILABLE)));
    assertThat(ejected).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sessionsLeaveAndPrimariesGiveWayFor500ToEverything(boolean sticky) {
    if (sticky) {
      start("a b c", Balancer.leastConnections());
    } else {
      startWithBackup();
    }
    send(60, sticky ? STICKY : LeaseRequest.any(), onlyOn("a", after(100, Outcome.ERROR)));
    assertThat(ejected).containsExactly("a");
  }

  @Test
  void statusesEjectAtMostHalf() {
    start("a b c d e", Balancer.roundRobin());
    pool.reconfigure(pool.toBuilder().ejection(Ejection.builder().duration(ofSeconds(99)).build()));
    Consumer<Lease> threeFail = onlyOn("abc", after(1, UNAVAILABLE));
    send(1000, LeaseRequest.any(), threeFail);
    assertThat(ejected).hasSize(2).isSubsetOf("a", "b", "c");

    pool.update(
        Stream.of("a", "b", "c", "d", "e", "f")
            .map(it -> ejected.iterator().next().equals(it) ? up("g") : up(it))
            .toList());
    send(1000, LeaseRequest.any(), threeFail);
    assertThat(ejected).containsExactly("a", "b", "c");
  }

  // Abandoned requests.

  @ParameterizedTest
  @MethodSource("strategies")
  void aHungMemberIsAvoidedThoughItsClientsOnlyLeave(Balancer strategy) {
    start("a b c", strategy);
    sendForUsers(10, after(10, SUCCESS));
    Consumer<Lease> hang = onlyOn("a", after(500, CANCELLED));
    assertThat(sendUntilEjected(hang)).isBetween(8, 20);
    assertThat(member(pool, "a").reason()).contains("its client giving up");
    // In half a minute, trials come after 1, 2, 4, 8 and 10 s.
    assertThat(sendForUsers(3000, hang)).isEqualTo(5);
  }

  @Test
  void allHungMembersAreAvoided() {
    start("a b c", Balancer.roundRobin());
    sendForUsers(10, after(10, SUCCESS));
    send(300, LeaseRequest.any(), onlyOn("ab", after(500, CANCELLED)));
    assertThat(ejected).containsExactly("a", "b");
  }

  @Test
  void aPrimaryThatHangsFromTheStartGivesWay() {
    startWithBackup();
    sendUntilEjected(
        onlyOn("a", ((Consumer<Lease>) Lease::connected).andThen(after(500, CANCELLED))));
  }

  @Test
  void clientsThatLeaveEarlyBlameNobody() {
    start("a b c", Balancer.roundRobin());
    sendForUsers(30, after(100, SUCCESS));
    sendForUsers(
        300,
        lease ->
            (name(lease).equals("a") ? after(300, CANCELLED) : after(100, SUCCESS)).accept(lease));
    assertThat(ejected).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("strategies")
  void longPollsBlameNobody(Balancer strategy) {
    start("a b c", strategy);
    LeaseRequest poller = anyUser();
    for (int round = 0; round < 40; round++) {
      sendForUsers(random.nextInt(10), after(10, SUCCESS));
      send(round, poller, after(30_000, CANCELLED));
    }
    assertThat(ejected).isEmpty();
  }

  @Test
  void aMemberThatAnswersOthersMeanwhileIsNotSuspected() {
    start("a b", Balancer.roundRobin());
    List<Lease> slow =
        Stream.generate(() -> pool.tryAcquire(STICKY).orElseThrow()).limit(20).toList();
    send(1, STICKY, after(10, SUCCESS));
    slow.forEach(after(1000, CANCELLED));
    assertThat(send(20, LeaseRequest.any(), Lease::close)).filteredOn("a"::equals).hasSize(10);
    assertThat(send(20, STICKY, Lease::close)).containsOnly("a");
  }

  @Test
  void streamsThatGoQuietBlameNobody() {
    start("a b c", Balancer.roundRobin());
    sendForUsers(
        300, onlyOn("a", ((Consumer<Lease>) Lease::responded).andThen(after(60_000, CANCELLED))));
    assertThat(ejected).isEmpty();
  }

  // Relays.

  private Consumer<Lease> relay(Consumer<Lease> rest) {
    return ((Consumer<Lease>) Lease::relayStarted).andThen(rest);
  }

  @Test
  void aMemberThatAcceptsAndNeverSpeaksStaysOutUntilItSpeaks() {
    start("a b c", Balancer.roundRobin());
    Consumer<Lease> hang = relay(onlyOn("a", after(500, CANCELLED)));
    sendUntilEjected(hang);
    assertThat(sendForUsers(3000, hang)).isEqualTo(5);
    sendForUsers(1100, relay(after(10, SUCCESS)));
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void aOneWayProtocolStaysOnThePrimary() {
    startWithBackup();
    assertThat(send(100, LeaseRequest.any(), relay(after(5000, CANCELLED)))).containsOnly("a");
  }
}

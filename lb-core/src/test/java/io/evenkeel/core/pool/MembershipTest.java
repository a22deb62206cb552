package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.tally;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Roster;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MembershipTest {
  private final VirtualTime time = new VirtualTime();
  private final List<String> events = new ArrayList<>();
  private final UpstreamPool pool =
      pool(time, "a b").listener(event -> events.add(event.toString())).build();

  @Test
  void aMemberThatStaysKeepsItsCountAndTakesItsNewWeight() {
    Member before = leaseOn(pool, "a").member();
    pool.update(ups("c a=5"));
    assertThat(member(pool, "a")).isSameAs(before);
    assertThat(before.inFlight()).isOne();
    assertThat(before.effectiveWeight()).isEqualTo(5);
    assertThat(pool.members()).extracting(Member::upstream).containsExactly(up("c"), up("a"));
  }

  @Test
  void aLateSuccessDoesNotReviveARemovedMember() {
    Lease late = leaseOn(pool, "a");
    pool.update(ups("b"));
    late.responded();
    late.complete(Outcome.SUCCESS);
    assertThat(late.member().state()).isEqualTo(MemberState.ABSENT);
    assertThat(tally(pool, 10)).containsOnlyKeys("b");
  }

  @Test
  void aMemberThatReturnsFindsItsOpenLeases() {
    Lease open = leaseOn(pool, "a");
    pool.update(ups("b"));
    pool.update(ups("a b"));
    assertThat(member(pool, "a").inFlight()).isOne();
    open.close();
    assertThat(member(pool, "a").inFlight()).isZero();
  }

  @Test
  void anAddressListedTwiceChangesNothing() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.update(ups("c C=2")))
        .withMessageContaining("c:80 is listed twice");
    assertThat(tally(pool, 2)).containsOnlyKeys("a", "b");
  }

  @Test
  void aStrategyThatRejectsAnUpdateLeavesTheOldSet() {
    Balancer pairsOnly =
        roster -> {
          if (roster.members().size() != 2) {
            throw new IllegalArgumentException("pairs only");
          }
          return Balancer.roundRobin().newPicker(roster);
        };
    UpstreamPool pairs = pool(time, "a b").balancer(pairsOnly).build();
    assertThatIllegalArgumentException().isThrownBy(() -> pairs.update(ups("a=0 b=9 c")));
    assertThat(tally(pairs, 10)).isEqualTo(Map.of("a", 5, "b", 5));
  }

  @Test
  void aStrategyCannotLeaseAMemberThatItMayNotUse() {
    UpstreamPool stubborn = pool(time, "a b").balancer(all -> pick -> all.members().get(0)).build();
    stubborn.drain(up("a"));
    assertThatIllegalStateException()
        .isThrownBy(stubborn::tryAcquire)
        .withMessageContaining("a:80");
    assertThat(member(stubborn, "a").inFlight()).isZero();
  }

  @Test
  void drainCompletesWithTheLastLeaseAndSurvivesAnUpdate() {
    Lease first = leaseOn(pool, "a");
    Lease second = leaseOn(pool, "a");
    CompletionStage<Void> drained = pool.drain(up("a"));
    pool.update(ups("a b"));
    first.close();
    assertThat(drained).isNotDone();
    second.close();
    assertThat(drained).isCompleted();
    assertThat(tally(pool, 10)).containsOnlyKeys("b");
  }

  @Test
  void drainWaitsForARemovedMemberButNotForAnUnknownUpstream() {
    Lease open = leaseOn(pool, "a");
    pool.update(ups("b"));
    CompletionStage<Void> drained = pool.drain(up("a"));
    assertThat(drained).isNotDone();
    assertThat(pool.drain(up("stranger"))).isCompleted();
    open.close();
    assertThat(drained).isCompleted();
  }

  @Test
  void restoringCancelsTheDrain() {
    leaseOn(pool, "a");
    CompletionStage<Void> drained = pool.drain(up("a"));
    pool.restore(up("a"));

    assertThat(drained).isCancelled();
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void aPreferredMemberIsTakenOnlyWhileItIsUsableAndNotAvoided() {
    LeaseRequest request = LeaseRequest.any().preferring(up("b"));
    assertThat(Stream.generate(() -> name(pool.tryAcquire(request).orElseThrow())).limit(5))
        .containsOnly("b");
    assertThat(name(pool.tryAcquire(request.avoiding(up("b"))).orElseThrow())).isEqualTo("a");
    pool.drain(up("b"));
    assertThat(name(pool.tryAcquire(request).orElseThrow())).isEqualTo("a");
  }

  @Test
  void onlyTheFirstCompletionCounts() {
    Lease lease = leaseOn(pool, "a");
    lease.close();
    for (int again = 0; again < 10; again++) {
      lease.complete(Outcome.FAILURE);
    }
    assertThat(lease.member().inFlight()).isZero();
    assertThat(lease.member().state()).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void listenersReceiveEachChangeWithItsReasonWhateverOthersThrow() {
    pool.addListener(
        event -> {
          throw new IllegalStateException("broken listener");
        });
    pool.update(ups("a=2 c=0"));
    pool.drain(up("a"));
    assertThat(events)
        .containsExactly(
            "pool test: a:80 is available: added",
            "pool test: b:80 is available: added",
            "pool test: a:80 is available: weight changed from 1 to 2",
            "pool test: c:80 is disabled: added",
            "pool test: b:80 is absent: removed",
            "pool test: a:80 is draining: drained by the host");
  }

  @Test
  void aListenerMayUseThePool() {
    pool.addListener(event -> pool.drain(event.member().upstream()));
    pool.update(ups("a b c"));
    assertThat(member(pool, "c").state()).isEqualTo(MemberState.DRAINING);
  }

  @Test
  void aClosedPoolLeasesNothingButStillCounts() {
    Lease open = leaseOn(pool, "a");
    pool.close();
    assertThat(pool.tryAcquire()).isEmpty();
    open.close();
    assertThat(open.member().inFlight()).isZero();
  }

  @Test
  void aRemovedMemberThatReturnsCancelsTheWaitForItsLeases() {
    leaseOn(pool, "a");
    pool.update(ups(""));
    CompletionStage<Void> drained = pool.drain(up("a"));
    pool.update(ups("a"));
    assertThat(drained).isCancelled();
    assertThat(member(pool, "a").state()).isEqualTo(MemberState.AVAILABLE);
  }

  @Test
  void aRemovedListenerReceivesNoMoreEvents() {
    List<PoolEvent> heard = new ArrayList<>();
    PoolListener listener = heard::add;
    pool.addListener(listener);
    pool.drain(up("a"));
    pool.removeListener(listener);
    pool.drain(up("b"));
    assertThat(heard).hasSize(1);
  }

  @Test
  void aLeaseThatOutlivesItsMemberKeepsNoLaterMemberInMemory() {
    Lease tunnel = leaseOn(pool, "a");
    pool.update(ups("b c"));
    WeakReference<Member> later = new WeakReference<>(member(pool, "c"));
    pool.update(ups("d"));

    for (int collection = 0; collection < 5 && !later.refersTo(null); collection++) {
      System.gc();
    }
    assertThat(later.get()).isNull();
    tunnel.close();
  }

  @Test
  void onlyAnUpdateThatChangesSomethingMakesANewPicker() {
    List<Roster> rosters = new ArrayList<>();
    Balancer recording =
        roster -> {
          rosters.add(roster);
          return Balancer.roundRobin().newPicker(roster);
        };
    UpstreamPool same = pool(time, "a b=2 c").balancer(recording).build();

    same.update(ups("a b=2 c"));
    same.update(ups("c a b=2"));
    assertThat(rosters).hasSize(1);
    assertThat(same.members()).extracting(Member::upstream).isEqualTo(ups("c a b"));

    same.update(ups("c a b"));
    same.update(List.of(up("c"), up("a"), up("b").withPriority(1)));
    assertThat(rosters).hasSize(3);

    Lease onRemoved = leaseOn(same, "a");
    same.update(ups("b c"));
    same.update(ups("a c"));
    assertThat(rosters).hasSize(5);
    assertThat(onRemoved.member().isUsable()).isTrue();
  }
}

package io.evenkeel.core.testing;

import static java.time.Duration.ofMillis;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/**
 * Generates random members, changes and requests for the contract's checks. The same seed gives the
 * same sequence.
 */
final class RandomFleet {
  private final BalancerFixture fixture;
  private final SplittableRandom random;
  private final UnaryOperator<Upstream> upstreams;
  private final UnaryOperator<LeaseRequest> requests;
  private final List<FakeMember> members = new ArrayList<>();
  private int added;

  RandomFleet(
      Balancer balancer,
      long seed,
      UnaryOperator<Upstream> upstreams,
      UnaryOperator<LeaseRequest> requests) {
    this.fixture = BalancerFixture.of(balancer, seed);
    this.random = new SplittableRandom(~seed);
    this.upstreams = upstreams;
    this.requests = requests;
    for (int count = 1 + random.nextInt(12); count > 0; count--) {
      add();
    }
  }

  private void add() {
    Upstream upstream =
        Upstream.of("member-" + added++, 80)
            .withWeight(random.nextInt(10) == 0 ? 0 : 1 + random.nextInt(5))
            .withLabel(Upstream.ZONE, random.nextBoolean() ? "a" : "b")
            .withPriority(random.nextInt(3));
    members.add(fixture.add(upstreams.apply(upstream)));
  }

  void addOrRemoveAMember() {
    if (members.isEmpty() || random.nextBoolean()) {
      add();
    } else {
      fixture.remove(members.remove(random.nextInt(members.size())));
    }
  }

  void changeAMember() {
    fixture.time().advance(ofMillis(random.nextInt(500)));
    FakeMember member = members.get(random.nextInt(members.size()));
    int weight = member.upstream().weight();
    if (weight == 0) {
      return;
    }
    switch (random.nextInt(5)) {
      case 0 -> member.setState(MemberState.AVAILABLE);
      case 1 -> member.setState(MemberState.UNHEALTHY);
      case 2 -> member.setInFlight(random.nextInt(20));
      case 3 -> member.setLatency(ofMillis(1 + random.nextInt(200)));
      default -> member.setEffectiveWeight(weight * (1 + random.nextInt(4)) / 4.0);
    }
  }

  void failAll() {
    members.forEach(member -> member.setState(MemberState.UNHEALTHY));
  }

  void removeAll() {
    members.forEach(fixture::remove);
    members.clear();
  }

  /** Returns a random request, which may have a hash key and may avoid members. */
  LeaseRequest request() {
    LeaseRequest request = LeaseRequest.any();
    if (random.nextBoolean()) {
      request = request.withHashKey("key-" + random.nextInt(100));
    }
    while (!members.isEmpty() && random.nextInt(3) == 0) {
      request = request.avoiding(members.get(random.nextInt(members.size())).upstream());
    }
    return requests.apply(request);
  }

  LeaseRequest requestAvoidingAll() {
    LeaseRequest request = request();
    for (FakeMember member : members) {
      request = request.avoiding(member.upstream());
    }
    return request;
  }

  boolean canServe(LeaseRequest request) {
    return members.stream().anyMatch(it -> it.isUsable() && !request.avoids(it.upstream()));
  }

  Optional<Upstream> pick(LeaseRequest request) {
    return fixture.pick(request).map(Member::upstream);
  }
}

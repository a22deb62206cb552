package io.evenkeel.core.testing;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Pick;
import io.evenkeel.core.balancer.Picker;
import io.evenkeel.core.balancer.Roster;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Runs one strategy over members whose state a test sets directly.
 *
 * <pre>{@code
 * BalancerFixture fixture = BalancerFixture.of(Balancer.leastConnections());
 * fixture.add("a:80").setInFlight(3);
 * FakeMember idle = fixture.add("b:80");
 * assertThat(fixture.pick()).contains(idle);
 * }</pre>
 *
 * <p>A pick changes no load. One that breaks the contract, by returning a member that it may not
 * use or by never ending, throws {@link AssertionError}. Not thread-safe.
 */
public final class BalancerFixture {
  /** A pick that reads each member this often is taken to be in an endless loop. */
  private static final int READS_PER_MEMBER = 10_000;

  private final Balancer balancer;
  private final RandomGenerator random;
  private final VirtualTime time = new VirtualTime();
  private final List<FakeMember> members = new ArrayList<>();
  private final Set<Member> current = new HashSet<>();
  private @Nullable Picker picker;
  private long readsLeft = Long.MAX_VALUE;

  private BalancerFixture(Balancer balancer, long seed) {
    this.balancer = requireNonNull(balancer);
    this.random = new SplittableRandom(seed);
  }

  /** Makes a fixture without members, with a fixed seed. */
  public static BalancerFixture of(Balancer balancer) {
    return of(balancer, 1);
  }

  /** Makes a fixture without members, whose randomness follows from the seed. */
  public static BalancerFixture of(Balancer balancer, long seed) {
    return new BalancerFixture(balancer, seed);
  }

  /** Adds a member of weight 1 at {@code host:port}. */
  public FakeMember add(String authority) {
    return add(Upstream.of(authority));
  }

  /** Adds a member. As in a pool, the strategy then makes a new picker. */
  public FakeMember add(Upstream upstream) {
    FakeMember member = new FakeMember(upstream, time, this::countRead);
    members.add(member);
    current.add(member);
    picker = null;
    return member;
  }

  /** Removes a member. As in a pool, the strategy then makes a new picker. */
  public void remove(FakeMember member) {
    members.remove(member);
    current.remove(member);
    member.watchers.clear();
    picker = null;
  }

  /** The clock that the strategy sees, and by which latencies and reports age. */
  public VirtualTime time() {
    return time;
  }

  /** Returns the strategy's choice for a request that any member may serve. */
  public Optional<Member> pick() {
    return pick(LeaseRequest.any());
  }

  /** Returns the strategy's choice for this request. */
  public Optional<Member> pick(LeaseRequest request) {
    if (picker == null) {
      members.forEach(member -> member.watchers.clear());
      FakeRoster roster = new FakeRoster(List.copyOf(members), random);
      picker = requireNonNull(balancer.newPicker(roster), "the balancer made no picker");
      roster.hasPicker = true;
    }
    Pick pick = new FakePick(request, random, time);
    Member chosen;
    readsLeft = (long) READS_PER_MEMBER * (members.size() + 10);
    try {
      chosen = picker.pick(pick);
    } finally {
      readsLeft = Long.MAX_VALUE;
    }
    if (chosen != null && !(current.contains(chosen) && pick.allows(chosen))) {
      throw new AssertionError("the strategy picked " + chosen + ", which it may not use");
    }
    return Optional.ofNullable(chosen);
  }

  /** How often each member is chosen in this many picks, in the order of the members. */
  public Map<Member, Integer> tally(int picks) {
    Map<Member, Integer> counts = new LinkedHashMap<>();
    members.forEach(member -> counts.put(member, 0));
    for (int count = 0; count < picks; count++) {
      pick().ifPresent(member -> counts.merge(member, 1, Integer::sum));
    }
    return counts;
  }

  private void countRead() {
    if (--readsLeft < 0) {
      throw new AssertionError("the strategy keeps looking for a member, and does not end");
    }
  }

  private static final class FakeRoster implements Roster {
    private final List<Member> members;
    private final RandomGenerator random;
    private boolean hasPicker;

    FakeRoster(List<Member> members, RandomGenerator random) {
      this.members = members;
      this.random = random;
    }

    @Override
    public List<Member> members() {
      return members;
    }

    @Override
    public RandomGenerator random() {
      return random;
    }

    @Override
    public void watch(Member member, Runnable watcher) {
      if (hasPicker) {
        throw new IllegalStateException(
            "a strategy may watch members only while making its picker");
      }
      ((FakeMember) member).watchers.add(watcher);
    }
  }

  private record FakePick(LeaseRequest request, RandomGenerator random, VirtualTime time)
      implements Pick {
    @Override
    public boolean allows(Member member) {
      return member.isUsable() && !request.avoids(member.upstream());
    }

    @Override
    public Optional<String> hashKey() {
      return request.hashKey();
    }

    @Override
    public <T> Optional<T> attribute(Key<T> key) {
      return request.attribute(key);
    }

    @Override
    public long nanoTime() {
      return time.nanoTime();
    }
  }
}

package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.evenkeel.core.balancer.Roster;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Upstream;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One generation of a pool's members, with the watchers that its picker asked for. */
final class PoolRoster implements Roster {
  private final List<PoolMember> members;
  private final List<Member> view;
  private final RandomGenerator random;
  private final IdentityHashMap<Member, Runnable[]> watchers;
  private boolean installed;
  private @Nullable Map<Upstream, PoolMember> byAddress;

  PoolRoster(List<PoolMember> members, RandomGenerator random) {
    this.members = members;
    this.view = List.copyOf(members);
    this.random = random;
    this.watchers = new IdentityHashMap<>(members.size());
  }

  /**
   * Switches the members to this roster's watchers. The old picker stays valid until then, in case
   * the strategy throws.
   */
  void install() {
    installed = true;
    for (PoolMember member : members) {
      member.roster = this;
      member.watchers = watchers.getOrDefault(member, PoolMember.NO_WATCHERS);
    }
  }

  @Nullable PoolMember find(Upstream upstream) {
    if (byAddress == null) {
      byAddress = members.stream().collect(toMap(PoolMember::upstream, member -> member));
    }
    return byAddress.get(upstream);
  }

  @Override
  public List<Member> members() {
    return view;
  }

  @Override
  public void watch(Member member, Runnable watcher) {
    if (installed) {
      throw new IllegalStateException("a strategy may watch members only while making its picker");
    }
    Runnable[] before = watchers.getOrDefault(member, PoolMember.NO_WATCHERS);
    Runnable[] after = Arrays.copyOf(before, before.length + 1);
    after[before.length] = requireNonNull(watcher);
    watchers.put(member, after);
  }

  @Override
  public RandomGenerator random() {
    return random;
  }
}

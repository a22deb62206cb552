package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.function.Predicate;

/** Sends each key to its member on a {@link HashRing}, unless that member is over its bound. */
final class ConsistentHash implements Balancer {
  static final double UNBOUNDED = Double.POSITIVE_INFINITY;

  private final double loadFactor;

  ConsistentHash(double loadFactor) {
    if (!(loadFactor >= 1)) {
      throw new IllegalArgumentException("load-factor must be at least 1, not " + loadFactor);
    }
    this.loadFactor = loadFactor;
  }

  @Override
  public Picker newPicker(Roster roster) {
    HashRing ring = new HashRing(roster);
    Picker keyless = Balancer.leastConnections().newPicker(roster);
    Predicate<Member> hasRoom = loadFactor == UNBOUNDED ? member -> true : bound(roster);
    return pick -> {
      String key = pick.hashKey().orElse(null);
      Member member =
          key == null ? null : ring.find(key, it -> pick.allows(it) && hasRoom.test(it));
      return member != null ? member : keyless.pick(pick);
    };
  }

  /**
   * The load bound: a member may hold its share of the load, counting the new request, times the
   * load factor.
   */
  private Predicate<Member> bound(Roster roster) {
    Total load = new Total(roster, member -> member.isUsable() ? member.inFlight() : 0);
    Total weight = new Total(roster, member -> member.isUsable() ? member.effectiveWeight() : 0);
    return member ->
        member.inFlight() < loadFactor * (load.get() + 1) * member.effectiveWeight() / weight.get();
  }

  @Override
  public String toString() {
    return loadFactor == UNBOUNDED ? "consistent-hash" : "consistent-hash bounded at " + loadFactor;
  }
}

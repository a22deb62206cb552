package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Pick;
import io.evenkeel.core.balancer.Picker;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Decides which members are usable, and asks the strategy for one. Guarded by the pool's lock. */
final class Selector implements Pick {
  private static final Tier[] TIERS = Tier.values();

  private Balancer balancer;
  private int maxInFlight;
  private final RandomGenerator random;
  private final LongSupplier clock;
  private final Map<Tier, Set<PoolMember>> tiers = new EnumMap<>(Tier.class);

  private PoolRoster roster;

  /** The roster's members, in the order in which the pool was last given them. */
  private List<Member> listed = List.of();

  private Picker picker = pick -> null;
  private Tier serving = Tier.NEVER;
  private boolean moved;
  private int usableMembers;
  private int fullMembers;
  private LeaseRequest request = LeaseRequest.any();

  /** Null except during {@link #pickAmong}. */
  private @Nullable Predicate<PoolMember> candidates;

  Selector(UpstreamPool.Builder settings, RandomGenerator random) {
    this.balancer = settings.balancer;
    this.maxInFlight = settings.maxInFlight;
    this.clock = settings.clock;
    this.random = random;
    this.roster = new PoolRoster(List.of(), random);
    for (Tier tier : TIERS) {
      tiers.put(tier, new LinkedHashSet<>());
    }
  }

  /** Makes a picker for these members. If the strategy throws, nothing has changed. */
  void replaceMembers(List<PoolMember> members, Balancer strategy) {
    PoolRoster next = new PoolRoster(members, random);
    picker = requireNonNull(strategy.newPicker(next), "the balancer made no picker");
    balancer = strategy;
    for (Member member : roster.members()) {
      // Clear these references: a lease may hold a removed member for long, and its roster would
      // keep every later roster in memory.
      ((PoolMember) member).roster = null;
      ((PoolMember) member).watchers = PoolMember.NO_WATCHERS;
    }
    next.install();
    roster = next;
    listed = next.members();
  }

  void reorder(List<Member> same) {
    listed = List.copyOf(same);
  }

  void limit(int limit) {
    maxInFlight = limit;
    roster.members().forEach(member -> refresh((PoolMember) member));
  }

  List<Member> members() {
    return listed;
  }

  boolean has(PoolMember member) {
    return member.roster == roster;
  }

  /** Moves a member to a tier. Other members are affected only at {@link #updateServingTier()}. */
  void move(PoolMember member, Tier tier) {
    if (tier != member.tier) {
      inTier(member.tier).remove(member);
      member.tier = tier;
      moved = true;
      if (tier != Tier.NEVER) {
        inTier(tier).add(member);
      }
      refresh(member);
    }
  }

  /** Makes the best tier that has a member the serving tier. */
  void updateServingTier() {
    if (moved) {
      moved = false;
      serve(bestTierFor(LeaseRequest.any()));
    }
  }

  /**
   * Recomputes the member's availability and notifies the strategy. Call this after a change in its
   * load or weight.
   */
  void refresh(PoolMember member) {
    Availability before = member.availability;
    Availability after = availabilityOf(member);
    if (after != before) {
      member.availability = after;
      count(before, -1);
      count(after, 1);
    }
    member.notifyWatchers();
  }

  private Availability availabilityOf(PoolMember member) {
    if (member.tier == Tier.NEVER) {
      return Availability.OUT_OF_SERVICE;
    }
    if (member.inFlight >= maxInFlight) {
      return Availability.FULL;
    }
    return member.tier == serving ? Availability.USABLE : Availability.OUT_OF_SERVICE;
  }

  private void count(Availability availability, int change) {
    if (availability == Availability.USABLE) {
      usableMembers += change;
    } else if (availability == Availability.FULL) {
      fullMembers += change;
    }
  }

  @Nullable PoolMember choose(LeaseRequest wanted) {
    if (wanted.avoided.isEmpty()) {
      return pickFor(wanted);
    }
    // A retry that avoids every member of the serving tier may use the next tier, for this pick
    // only.
    Tier usual = serving;
    serve(bestTierFor(wanted));
    try {
      return pickFor(wanted);
    } finally {
      serve(usual);
    }
  }

  /**
   * Whether a request that found no member could get one by waiting for a lease to end.
   *
   * @param limited whether the pool as a whole is at its limit
   */
  boolean canWait(LeaseRequest wanted, boolean limited) {
    return (limited || fullMembers > 0) && bestTierFor(wanted) != Tier.NEVER;
  }

  /** Chooses as for a first attempt: among the serving tier, whatever the request avoids. */
  @Nullable PoolMember chooseInServingTier(LeaseRequest wanted) {
    return pickFor(wanted);
  }

  boolean isSaturated() {
    return usableMembers == 0 && serving != Tier.NEVER;
  }

  private @Nullable PoolMember pickFor(LeaseRequest wanted) {
    PoolMember preferred = wanted.preferred == null ? null : roster.find(wanted.preferred);
    if (preferred != null
        && preferred.servesOnlySessions()
        && preferred.inFlight < maxInFlight
        && wanted.sticksTo(preferred.upstream)
        && !wanted.avoids(preferred.upstream)) {
      return preferred;
    }
    if (usableMembers == 0) {
      return null;
    }
    request = wanted;
    if (preferred != null && allows(preferred)) {
      return preferred;
    }
    if (preferred != null
        && preferred.tier == serving
        && preferred.availability == Availability.FULL
        && wanted.sticksTo(preferred.upstream)) {
      return null;
    }
    Member chosen = picker.pick(this);
    if (chosen == null) {
      return null;
    }
    if (chosen instanceof PoolMember member && has(member) && allows(member)) {
      return member;
    }
    throw new IllegalStateException(balancer + " picked " + chosen + ", which it may not use");
  }

  /** Asks the strategy for a second choice among some of the usable members. It may have none. */
  @Nullable PoolMember pickAmong(LeaseRequest wanted, Predicate<PoolMember> among) {
    request = wanted;
    candidates = among;
    try {
      return picker.pick(this) instanceof PoolMember member && has(member) && allows(member)
          ? member
          : null;
    } finally {
      candidates = null;
    }
  }

  private Tier bestTierFor(LeaseRequest wanted) {
    for (Tier tier : TIERS) {
      Set<PoolMember> members = inTier(tier);
      if (members.size() > wanted.avoided.size()
          || members.stream().anyMatch(member -> !wanted.avoids(member.upstream))) {
        return tier;
      }
    }
    return Tier.NEVER;
  }

  private void serve(Tier tier) {
    if (tier != serving) {
      Tier before = serving;
      serving = tier;
      inTier(before).forEach(this::refresh);
      inTier(tier).forEach(this::refresh);
    }
  }

  private Set<PoolMember> inTier(Tier tier) {
    return requireNonNull(tiers.get(tier));
  }

  @Override
  public boolean allows(Member member) {
    return member.isUsable()
        && !request.avoids(member.upstream())
        && (candidates == null || (member instanceof PoolMember it && candidates.test(it)));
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
  public RandomGenerator random() {
    return random;
  }

  @Override
  public long nanoTime() {
    return clock.getAsLong();
  }
}

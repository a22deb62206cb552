package io.evenkeel.core.balancer;

import io.evenkeel.core.internal.Hashes;
import io.evenkeel.core.upstream.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A multi-probe hash ring. Each member has 32 points and each key 16 probes; the key belongs to the
 * member with the smallest distance from a probe onward to one of its points, divided by its
 * weight.
 *
 * <p>No member's score depends on another member, so a change in one moves only its own keys. The
 * probes spread keys more evenly than a plain ring does with a thousand points a member, and weight
 * takes no memory.
 *
 * <p>A search walks on from each probe until not even the heaviest member could do better. That
 * walk would be long if the heaviest were far heavier than the rest and out of service, so the
 * points are stored in bands of similar weight, each with its own limit.
 */
final class HashRing {
  private static final int POINTS = 32;
  private static final int PROBES = 16;

  /** The most by which weights within one band differ, as a factor. */
  private static final int BAND_SPREAD = 16;

  /**
   * A point holds its ring position in the high 40 bits and its member's index in the low 24, so
   * sorting points sorts by position.
   */
  private static final int INDEX_BITS = 24;

  private static final long INDEX_MASK = (1L << INDEX_BITS) - 1;
  private static final long POSITION_MASK = -1L >>> INDEX_BITS;

  /** The heaviest band is first, because it most likely has the best score. */
  private final List<Band> bands = new ArrayList<>();

  HashRing(Roster roster) {
    List<Member> heaviestFirst =
        roster.members().stream()
            .filter(member -> weight(member) > 0)
            .sorted(Comparator.comparingInt(HashRing::weight).reversed())
            .toList();
    for (int from = 0, to = 0; from < heaviestFirst.size(); from = to) {
      int maxWeight = weight(heaviestFirst.get(from));
      while (to < heaviestFirst.size()
          && weight(heaviestFirst.get(to)) * BAND_SPREAD >= maxWeight) {
        to++;
      }
      bands.add(new Band(roster.subset(heaviestFirst.subList(from, to)), maxWeight));
    }
  }

  /** Returns the best member for the key among the eligible ones, or null if none is eligible. */
  @Nullable Member find(String key, Predicate<Member> eligible) {
    long seed = Hashes.seed(key);
    Best best = new Best();
    for (Band band : bands) {
      band.search(seed, eligible, best);
    }
    return best.member;
  }

  private static int weight(Member member) {
    return member.upstream().weight();
  }

  /** The points of members of similar weight. */
  private static final class Band {
    private final Member[] members;
    private final long[] points;
    private final double maxWeight;
    private final Total usable;

    Band(Roster roster, int maxWeight) {
      this.maxWeight = maxWeight;
      usable = new Total(roster, member -> member.isUsable() ? 1 : 0);
      members = roster.members().toArray(Member[]::new);
      points = new long[members.length * POINTS];
      for (int index = 0; index < members.length; index++) {
        long seed = Hashes.seed(members[index].upstream().authority());
        for (int point = 0; point < POINTS; point++) {
          points[index * POINTS + point] = (Hashes.draw(seed, point) & ~INDEX_MASK) | index;
        }
      }
      Arrays.sort(points);
    }

    void search(long seed, Predicate<Member> eligible, Best best) {
      if (usable.get() == 0) {
        return;
      }
      // If the first probe's walk round the whole band finds nobody, no other will.
      for (int probe = 0; probe < PROBES && (probe == 0 || best.member != null); probe++) {
        // The hash is inverted so that a key equal to a member's address does not land on that
        // member's points.
        long position = ~Hashes.draw(seed, probe) & ~INDEX_MASK;
        int found = Arrays.binarySearch(points, position);
        int first = found >= 0 ? found : -found - 1;
        for (int step = 0; step < points.length; step++) {
          long point = points[(first + step) % points.length];
          double distance = (double) (((point - position) >>> INDEX_BITS) & POSITION_MASK);
          if (distance / maxWeight > best.score) {
            break;
          }
          best.offer(members[(int) (point & INDEX_MASK)], probe, distance, eligible);
        }
      }
    }
  }

  /** The best point that one search has found so far. */
  private static final class Best {
    @Nullable Member member;
    double score = Double.POSITIVE_INFINITY;
    private int probe;
    private double distance;

    void offer(Member other, int otherProbe, double otherDistance, Predicate<Member> eligible) {
      double otherScore = otherDistance / other.effectiveWeight();
      boolean better =
          otherScore < score || (otherScore == score && losesTie(other, otherProbe, otherDistance));
      if (better && eligible.test(other)) {
        member = other;
        score = otherScore;
        probe = otherProbe;
        distance = otherDistance;
      }
    }

    private boolean losesTie(Member other, int otherProbe, double otherDistance) {
      if (otherProbe != probe) {
        return otherProbe < probe;
      }
      if (otherDistance != distance) {
        return otherDistance < distance;
      }
      return member == null
          || other.upstream().authority().compareTo(member.upstream().authority()) < 0;
    }
  }
}

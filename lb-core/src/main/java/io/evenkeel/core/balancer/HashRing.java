package io.evenkeel.core.balancer;

import io.evenkeel.core.internal.Hashes;
import io.evenkeel.core.upstream.Member;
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
 */
final class HashRing {
  private static final int POINTS = 32;
  private static final int PROBES = 16;

  /**
   * A point holds its ring position in the high 40 bits and its member's index in the low 24, so
   * sorting points sorts by position.
   */
  private static final int INDEX_BITS = 24;

  private static final long INDEX_MASK = (1L << INDEX_BITS) - 1;
  private static final long POSITION_MASK = -1L >>> INDEX_BITS;

  private final Member[] members;
  private final long[] points;
  private final double maxWeight;

  HashRing(List<Member> unordered) {
    members = unordered.stream().filter(it -> it.upstream().weight() > 0).toArray(Member[]::new);
    Arrays.sort(members, Comparator.comparing(member -> member.upstream().authority()));
    maxWeight = unordered.stream().mapToInt(it -> it.upstream().weight()).max().orElse(0);
    points = new long[members.length * POINTS];
    for (int index = 0; index < members.length; index++) {
      long seed = Hashes.seed(members[index].upstream().authority());
      for (int point = 0; point < POINTS; point++) {
        points[index * POINTS + point] = (Hashes.draw(seed, point) & ~INDEX_MASK) | index;
      }
    }
    Arrays.sort(points);
  }

  /** Returns the best member for the key among the eligible ones, or null if none is eligible. */
  @Nullable Member find(String key, Predicate<Member> eligible) {
    long seed = Hashes.seed(key);
    Member best = null;
    double bestScore = Double.POSITIVE_INFINITY;
    for (int probe = 0; probe < PROBES && (probe == 0 || best != null); probe++) {
      // The hash is inverted so that a key equal to a member's address does not land on that
      // member's points.
      long position = ~Hashes.draw(seed, probe) & ~INDEX_MASK;
      int found = Arrays.binarySearch(points, position);
      int first = found >= 0 ? found : -found - 1;
      for (int step = 0; step < points.length; step++) {
        long point = points[(first + step) % points.length];
        double distance = (double) (((point - position) >>> INDEX_BITS) & POSITION_MASK);
        if (distance / maxWeight >= bestScore) {
          break;
        }
        Member member = members[(int) (point & INDEX_MASK)];
        double score = distance / member.effectiveWeight();
        if (score < bestScore && eligible.test(member)) {
          best = member;
          bestScore = score;
        }
      }
    }
    return best;
  }
}

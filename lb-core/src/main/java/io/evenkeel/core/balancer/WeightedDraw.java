package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Draws usable members at random, in proportion to effective weight and without replacement. A
 * Fenwick tree of the weights makes each draw O(log n), however many members are down.
 */
final class WeightedDraw {
  /**
   * Weights are stored as whole multiples of 1/1024, so that rounding errors cannot accumulate in
   * the sums.
   */
  private static final double SCALE = 1024;

  private final List<Member> members;
  private final long[] weights;
  private final long[] tree;
  private long total;

  private int[] drawn = new int[4];
  private int drawnCount;

  WeightedDraw(Roster roster) {
    members = roster.members();
    weights = new long[members.size()];
    tree = new long[members.size() + 1];
    for (int index = 0; index < members.size(); index++) {
      int watched = index;
      refresh(index);
      roster.watch(members.get(index), () -> refresh(watched));
    }
  }

  /**
   * Draws an allowed member that has not been drawn since {@link #putBack}, or returns null if none
   * is left.
   */
  @Nullable Member next(Pick pick) {
    while (total > 0) {
      int index = find(pick.random().nextLong(total));
      if (drawnCount == drawn.length) {
        drawn = Arrays.copyOf(drawn, 2 * drawnCount);
      }
      drawn[drawnCount++] = index;
      set(index, 0);
      if (pick.allows(members.get(index))) {
        return members.get(index);
      }
    }
    return null;
  }

  /** Makes the drawn members available again. Call this at the end of each pick. */
  void putBack() {
    while (drawnCount > 0) {
      refresh(drawn[--drawnCount]);
    }
  }

  private void refresh(int index) {
    Member member = members.get(index);
    set(index, member.isUsable() ? Math.max(1, Math.round(member.effectiveWeight() * SCALE)) : 0);
  }

  private void set(int index, long weight) {
    long change = weight - weights[index];
    if (change != 0) {
      weights[index] = weight;
      total += change;
      for (int node = index + 1; node < tree.length; node += node & -node) {
        tree[node] += change;
      }
    }
  }

  /** Returns the index of the member whose range of the cumulative weights contains this point. */
  private int find(long point) {
    long rest = point;
    int index = 0;
    for (int step = Integer.highestOneBit(members.size()); step > 0; step /= 2) {
      if (index + step < tree.length && tree[index + step] <= rest) {
        index += step;
        rest -= tree[index];
      }
    }
    return index;
  }
}

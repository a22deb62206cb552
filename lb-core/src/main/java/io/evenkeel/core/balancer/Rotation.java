package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Picks the member with the lowest rank and, among equals, the one whose turn comes first.
 *
 * <p>Turns are points in virtual time, as in weighted fair queueing: a member of weight w has one
 * every 1/w. Members are kept in a binary heap ordered by rank and turn, and the roster's watchers
 * update it on every change. Guarded by the pool's lock.
 *
 * <p>An idle member ranks first whatever its weight, which would defeat slow start. So after each
 * pick a member in slow start is deferred: it ranks last until its next turn comes.
 */
final class Rotation implements Picker {
  /**
   * Virtual time is reset to zero when it passes this value, before doubles lose the precision that
   * turns need.
   */
  private static final double REBASE_AT = 1 << 16;

  private static final double UNUSABLE = Double.POSITIVE_INFINITY;

  private static final double DEFERRED = Double.MAX_VALUE;

  private final ToDoubleFunction<Member> ranking;
  private final Entry[] heap;
  private final PriorityQueue<Entry> deferred =
      new PriorityQueue<>(Comparator.comparingDouble(entry -> entry.deferredUntil));
  private double now;

  private Rotation(ToDoubleFunction<Member> ranking, int size) {
    this.ranking = ranking;
    this.heap = new Entry[size];
  }

  static Picker of(Roster roster, ToDoubleFunction<Member> ranking) {
    List<Member> members = roster.members();
    if (members.isEmpty()) {
      return pick -> null;
    }
    Rotation rotation = new Rotation(ranking, members.size());
    double start = randomTurn(members, roster.random());
    for (int index = 0; index < members.size(); index++) {
      Entry entry = rotation.addEntry(members.get(index), index, start);
      roster.watch(entry.member, entry);
    }
    return rotation;
  }

  /**
   * Returns a time just before a random turn. With a fixed start, every new picker would favour the
   * same member.
   */
  private static double randomTurn(List<Member> members, RandomGenerator random) {
    long turn = random.nextLong(members.stream().mapToLong(Rotation::turnsPerRound).sum());
    int index = 0;
    while (turn >= turnsPerRound(members.get(index))) {
      turn -= turnsPerRound(members.get(index++));
    }
    return (turn + phase(index, members.size()) - 1e-8) / turnsPerRound(members.get(index));
  }

  private static int turnsPerRound(Member member) {
    return Math.max(1, member.upstream().weight());
  }

  /** Staggers the members in list order. The irrational offset keeps turns from coinciding. */
  private static double phase(int index, int size) {
    return (index + Math.sqrt(0.5)) / size;
  }

  private Entry addEntry(Member member, int index, double start) {
    Entry entry = new Entry(member);
    int weight = turnsPerRound(member);
    double phase = phase(index, heap.length) - start * weight;
    entry.turn = (phase - Math.floor(phase)) / weight;
    entry.rank = rankOf(entry);
    siftUp(entry, index);
    return entry;
  }

  @Override
  public @Nullable Member pick(Pick pick) {
    while (!deferred.isEmpty() && deferred.element().deferredUntil <= Math.max(now, heap[0].turn)) {
      deferred.remove().setDeferred(false);
    }
    Entry entry = bestAllowed(pick, 0);
    if (entry == null) {
      return null;
    }
    now = Math.max(now, entry.turn);
    // Skip the turns that the member missed while busy or down, because catching up would send it a
    // burst.
    double weight = entry.member.effectiveWeight();
    entry.turn += (Math.floor((now - entry.turn) * weight) + 1) / weight;
    siftDown(entry, entry.index);
    if (weight < entry.member.upstream().weight() && !entry.isDeferred) {
      entry.deferredUntil = entry.turn;
      entry.setDeferred(true);
      deferred.add(entry);
    }
    if (now > REBASE_AT) {
      rebase();
    }
    return entry.member;
  }

  /**
   * Searches the heap from this index. It descends only below members that the request avoids, so
   * it visits few entries.
   */
  private @Nullable Entry bestAllowed(Pick pick, int index) {
    if (index >= heap.length || heap[index].rank == UNUSABLE) {
      return null;
    }
    if (pick.allows(heap[index].member)) {
      return heap[index];
    }
    Entry left = bestAllowed(pick, 2 * index + 1);
    Entry right = bestAllowed(pick, 2 * index + 2);
    return left == null || (right != null && right.precedes(left)) ? right : left;
  }

  private void rebase() {
    for (Entry entry : heap) {
      entry.turn -= now;
      entry.deferredUntil -= now;
    }
    now = 0;
  }

  private double rankOf(Entry entry) {
    if (!entry.member.isUsable()) {
      return UNUSABLE;
    }
    return entry.isDeferred ? DEFERRED : ranking.applyAsDouble(entry.member);
  }

  private void siftUp(Entry entry, int from) {
    int index = from;
    while (index > 0 && entry.precedes(heap[(index - 1) / 2])) {
      place(heap[(index - 1) / 2], index);
      index = (index - 1) / 2;
    }
    place(entry, index);
  }

  private void siftDown(Entry entry, int from) {
    int index = from;
    for (int child = 2 * index + 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && heap[child + 1].precedes(heap[child])) {
        child++;
      }
      if (!heap[child].precedes(entry)) {
        break;
      }
      place(heap[child], index);
      index = child;
    }
    place(entry, index);
  }

  private void place(Entry entry, int index) {
    heap[index] = entry;
    entry.index = index;
  }

  /**
   * A member's heap entry. It is also the member's watcher, which restores the heap order after a
   * change.
   */
  private final class Entry implements Runnable {
    final Member member;
    double rank;
    double turn;
    int index;
    boolean isDeferred;
    double deferredUntil;

    Entry(Member member) {
      this.member = member;
    }

    void setDeferred(boolean value) {
      isDeferred = value;
      run();
    }

    boolean precedes(Entry other) {
      return rank < other.rank || (rank == other.rank && turn < other.turn);
    }

    @Override
    public void run() {
      double before = rank;
      rank = rankOf(this);
      if (rank < before) {
        siftUp(this, index);
      } else if (rank > before) {
        siftDown(this, index);
      }
    }
  }
}

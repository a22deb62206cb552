package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Picks the member of lowest rank and, among equals, the one whose turn comes first.
 *
 * <p>Turns lie on a virtual time line, where a member of weight w has one every 1/w. Members sit in
 * a binary heap ordered by rank and turn, which the pool's notifications keep exact.
 *
 * <p>An idle member ranks first whatever its weight, which would undo slow start. So a member that
 * is ramping up rests after each pick, at the back of the heap, until its next turn comes.
 */
final class Rotation implements Picker {
  /** Past this the time line is shifted back to zero, before doubles grow too coarse for it. */
  private static final double HORIZON = 1 << 16;

  private static final double UNUSABLE = Double.POSITIVE_INFINITY;

  private static final double RESTING = Double.MAX_VALUE;

  private final ToDoubleFunction<Member> ranking;
  private final Seat[] heap;
  private final PriorityQueue<Seat> resting =
      new PriorityQueue<>(Comparator.comparingDouble(seat -> seat.wakesAt));
  private double now;

  private Rotation(ToDoubleFunction<Member> ranking, int size) {
    this.ranking = ranking;
    this.heap = new Seat[size];
  }

  static Picker of(Roster roster, ToDoubleFunction<Member> ranking) {
    List<Member> members = roster.members();
    if (members.isEmpty()) {
      return pick -> null;
    }
    Rotation rotation = new Rotation(ranking, members.size());
    double start = randomTurn(members, roster.random());
    for (int index = 0; index < members.size(); index++) {
      Seat seat = rotation.seat(members.get(index), index, start);
      roster.watch(seat.member, seat);
    }
    return rotation;
  }

  /** Just before any turn of a round, or every new picker would favour the same member. */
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

  private Seat seat(Member member, int index, double start) {
    Seat seat = new Seat(member);
    int weight = turnsPerRound(member);
    double phase = phase(index, heap.length) - start * weight;
    seat.turn = (phase - Math.floor(phase)) / weight;
    seat.rank = rankOf(seat);
    rise(seat, index);
    return seat;
  }

  @Override
  public @Nullable Member pick(Pick pick) {
    while (!resting.isEmpty() && resting.element().wakesAt <= Math.max(now, heap[0].turn)) {
      resting.remove().setResting(false);
    }
    Seat seat = bestAllowed(pick, 0);
    if (seat == null) {
      return null;
    }
    now = Math.max(now, seat.turn);
    // Turns missed while busy or down are skipped, not owed: repaying them would be a burst.
    double weight = seat.member.effectiveWeight();
    seat.turn += (Math.floor((now - seat.turn) * weight) + 1) / weight;
    sink(seat, seat.index);
    if (weight < seat.member.upstream().weight() && !seat.isResting) {
      seat.wakesAt = seat.turn;
      seat.setResting(true);
      resting.add(seat);
    }
    if (now > HORIZON) {
      rewind();
    }
    return seat.member;
  }

  /** Descends only past members that the request avoids, and those are few. */
  private @Nullable Seat bestAllowed(Pick pick, int index) {
    if (index >= heap.length || heap[index].rank == UNUSABLE) {
      return null;
    }
    if (pick.allows(heap[index].member)) {
      return heap[index];
    }
    Seat left = bestAllowed(pick, 2 * index + 1);
    Seat right = bestAllowed(pick, 2 * index + 2);
    return left == null || (right != null && right.precedes(left)) ? right : left;
  }

  private void rewind() {
    for (Seat seat : heap) {
      seat.turn -= now;
      seat.wakesAt -= now;
    }
    now = 0;
  }

  private double rankOf(Seat seat) {
    if (!seat.member.isUsable()) {
      return UNUSABLE;
    }
    return seat.isResting ? RESTING : ranking.applyAsDouble(seat.member);
  }

  private void rise(Seat seat, int from) {
    int index = from;
    while (index > 0 && seat.precedes(heap[(index - 1) / 2])) {
      place(heap[(index - 1) / 2], index);
      index = (index - 1) / 2;
    }
    place(seat, index);
  }

  private void sink(Seat seat, int from) {
    int index = from;
    for (int child = 2 * index + 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && heap[child + 1].precedes(heap[child])) {
        child++;
      }
      if (!heap[child].precedes(seat)) {
        break;
      }
      place(heap[child], index);
      index = child;
    }
    place(seat, index);
  }

  private void place(Seat seat, int index) {
    heap[index] = seat;
    seat.index = index;
  }

  /** A member's place in the heap; run when the member changes. */
  private final class Seat implements Runnable {
    final Member member;
    double rank;
    double turn;
    int index;
    boolean isResting;
    double wakesAt;

    Seat(Member member) {
      this.member = member;
    }

    void setResting(boolean rests) {
      isResting = rests;
      run();
    }

    boolean precedes(Seat other) {
      return rank < other.rank || (rank == other.rank && turn < other.turn);
    }

    @Override
    public void run() {
      double before = rank;
      rank = rankOf(this);
      if (rank < before) {
        rise(this, index);
      } else if (rank > before) {
        sink(this, index);
      }
    }
  }
}

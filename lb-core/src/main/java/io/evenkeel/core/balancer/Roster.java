package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The members that one picker chooses among. The library implements it. Use it only under the
 * pool's lock, that is, from the balancer, the picker or a watcher.
 */
public interface Roster {
  /**
   * All members, usable or not, in the order in which the pool was given them. The list never
   * changes, and an update that only reorders the members makes no new roster.
   */
  List<Member> members();

  /**
   * Runs {@code watcher} after each change in the member's load, usability or effective weight, for
   * as long as this roster is current. Call it while making the picker.
   */
  void watch(Member member, Runnable watcher);

  /** The pool's randomness. */
  RandomGenerator random();

  /** A roster of some of these members, for a strategy that delegates to another strategy. */
  default Roster subset(List<Member> some) {
    List<Member> fixed = List.copyOf(some);
    Roster whole = this;
    return new Roster() {
      @Override
      public List<Member> members() {
        return fixed;
      }

      @Override
      public void watch(Member member, Runnable watcher) {
        whole.watch(member, watcher);
      }

      @Override
      public RandomGenerator random() {
        return whole.random();
      }
    };
  }
}

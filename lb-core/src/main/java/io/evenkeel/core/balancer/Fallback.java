package io.evenkeel.core.balancer;

import io.evenkeel.core.upstream.Member;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks one picker after another, until one has a member. */
final class Fallback implements Picker {
  private final Picker[] pickers;

  private Fallback(Picker[] pickers) {
    this.pickers = pickers;
  }

  /** Makes one picker for each group that has members. The groups are tried in the given order. */
  static Picker of(Balancer balancer, Roster roster, Collection<List<Member>> groups) {
    return new Fallback(
        groups.stream()
            .filter(group -> !group.isEmpty())
            .map(group -> balancer.newPicker(roster.subset(group)))
            .toArray(Picker[]::new));
  }

  @Override
  public @Nullable Member pick(Pick pick) {
    for (Picker picker : pickers) {
      Member member = picker.pick(pick);
      if (member != null) {
        return member;
      }
    }
    return null;
  }
}

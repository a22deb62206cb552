package io.evenkeel.core.balancer;

import static java.util.stream.Collectors.groupingBy;

import io.evenkeel.core.upstream.Member;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gives each priority a picker of its own, and asks them in order. */
record PriorityTiers(Balancer inner) implements Balancer {
  @Override
  public Picker newPicker(Roster roster) {
    Map<Integer, List<Member>> tiers =
        roster.members().stream()
            .collect(
                groupingBy(
                    member -> member.upstream().priority(), TreeMap::new, Collectors.toList()));
    return Fallback.of(inner, roster, tiers.values());
  }

  @Override
  public String toString() {
    return inner + " in priority tiers";
  }
}

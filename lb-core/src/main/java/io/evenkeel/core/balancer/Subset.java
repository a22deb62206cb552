package io.evenkeel.core.balancer;

import io.evenkeel.core.internal.Hashes;
import io.evenkeel.core.upstream.Member;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Gives each client a contiguous range of the members, which are arranged in a ring by hash.
 *
 * <p>Client i's range starts at the bits of i reversed and read as a fraction: 0, 1/2, 1/4, 3/4 and
 * so on. The first k clients are then spread evenly for any k, so no client needs to know how many
 * there are. Adding or removing a member shifts a range by at most one place.
 */
record Subset(int clientIndex, int size, Balancer inner) implements Balancer {
  private record Placed(long position, Member member) {}

  @Override
  public Picker newPicker(Roster roster) {
    List<Member> ring =
        roster.members().stream()
            .filter(member -> member.upstream().weight() > 0)
            .map(it -> new Placed(Hashes.draw(Hashes.seed(it.upstream().authority()), 0), it))
            .sorted(Comparator.comparingLong(Placed::position))
            .map(Placed::member)
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.rotate(ring, -(int) (Hashes.fraction(Long.reverse(clientIndex)) * ring.size()));
    int edge = Math.min(size, ring.size());
    return Fallback.of(
        inner, roster, List.of(ring.subList(0, edge), ring.subList(edge, ring.size())));
  }

  @Override
  public String toString() {
    return inner + " on a subset of " + size;
  }
}

package io.evenkeel.core.balancer;

import io.evenkeel.core.internal.Hashes;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;

/**
 * Keeps traffic in one zone, and sends a growing share to other zones as that zone loses members.
 */
record ZonePreference(String zone, double minHealthy, Balancer inner) implements Balancer {

  @Override
  public Picker newPicker(Roster roster) {
    List<Member> local = roster.members().stream().filter(this::isLocal).toList();
    List<Member> remote = roster.members().stream().filter(member -> !isLocal(member)).toList();
    Picker localPicker = Fallback.of(inner, roster, List.of(local));
    Picker remotePicker = Fallback.of(inner, roster, List.of(remote));
    double enough = minHealthy * local.stream().mapToDouble(it -> it.upstream().weight()).sum();
    Total healthy = new Total(roster.subset(local), ZonePreference::healthyWeight);
    return pick -> {
      boolean stays = healthy.get() >= enough || chance(pick) * enough < healthy.get();
      Member member = (stays ? localPicker : remotePicker).pick(pick);
      return member != null ? member : (stays ? remotePicker : localPicker).pick(pick);
    };
  }

  private boolean isLocal(Member member) {
    return zone.equals(member.upstream().labels().get(Upstream.ZONE));
  }

  /**
   * A member at max-in-flight still counts as healthy, so load alone does not shrink the zone's
   * share.
   */
  private static double healthyWeight(Member member) {
    boolean healthy = member.isUsable() || member.state() == MemberState.AVAILABLE;
    return healthy ? member.upstream().weight() : 0;
  }

  /**
   * Returns a fraction that decides whether the request leaves the zone. It is derived from the
   * hash key if there is one, so that a key always goes to the same side.
   */
  private static double chance(Pick pick) {
    return Hashes.fraction(
        pick.hashKey()
            .map(key -> Hashes.draw(Hashes.seed(key), Hashes.SPILL_DRAW))
            .orElseGet(pick.random()::nextLong));
  }

  @Override
  public String toString() {
    return inner + " preferring zone " + zone;
  }
}

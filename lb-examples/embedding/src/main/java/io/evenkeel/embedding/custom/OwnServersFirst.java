package io.evenkeel.embedding.custom;

import static java.util.stream.Collectors.groupingBy;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.balancer.Picker;
import io.evenkeel.core.balancer.Roster;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Member;
import java.util.HashMap;
import java.util.Map;

/**
 * Sends a tenant to the servers that are labelled as its own, then to the unlabelled ones, and only
 * then to another tenant's. Within each group, {@code inner} chooses.
 */
public record OwnServersFirst(Balancer inner) implements Balancer {
  /** The label that gives an upstream to a tenant. */
  public static final String OWNER = "owner";

  /** The attribute that says whose a request is. */
  public static final Key<String> TENANT = Key.named("tenant");

  private static final String NOBODY = "";

  /** The pool calls this when its members change, so a pick need not group them again. */
  @Override
  public Picker newPicker(Roster roster) {
    Map<String, Picker> byOwner = new HashMap<>();
    roster.members().stream()
        .collect(groupingBy(member -> member.upstream().labels().getOrDefault(OWNER, NOBODY)))
        .forEach((owner, members) -> byOwner.put(owner, inner.newPicker(roster.subset(members))));
    Picker anybody = inner.newPicker(roster);
    Picker shared = byOwner.getOrDefault(NOBODY, anybody);
    return pick -> {
      Member member =
          byOwner.getOrDefault(pick.attribute(TENANT).orElse(NOBODY), shared).pick(pick);
      member = member != null ? member : shared.pick(pick);
      return member != null ? member : anybody.pick(pick);
    };
  }
}

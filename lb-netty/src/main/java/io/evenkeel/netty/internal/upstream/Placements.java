package io.evenkeel.netty.internal.upstream;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The placements of one backend on one event loop, to which this is confined. They link to each
 * other, so that joining and leaving allocate nothing.
 */
final class Placements {
  private @Nullable Placement first;

  void add(Placement placement) {
    placement.next = first;
    if (first != null) {
      first.previous = placement;
    }
    first = placement;
  }

  void remove(Placement placement) {
    if (placement.previous != null) {
      placement.previous.next = placement.next;
    } else {
      first = placement.next;
    }
    if (placement.next != null) {
      placement.next.previous = placement.previous;
    }
    placement.next = null;
    placement.previous = null;
  }

  /** Cuts all work on this upstream. */
  void evict(Upstream upstream) {
    List<Placement> all = new ArrayList<>();
    for (Placement each = first; each != null; each = each.next) {
      all.add(each);
    }
    for (Placement each : all) {
      Lease lease = each.lease();
      if (lease != null && lease.upstream().equals(upstream)) {
        each.evict();
      }
    }
  }
}

package io.evenkeel.benchmarks.soak;

import java.util.ArrayList;
import java.util.List;

/** What the gateway holds when no client is there. */
record Footprint(long inFlight, long sockets, long descriptors, long heapKib, long directKib) {
  static final String HEADING =
      "| After round | In flight | Sockets | Descriptors | Live heap, KiB | Direct memory, KiB |\n"
          + "|--:|--:|--:|--:|--:|--:|";

  /** Room for classes and caches that are first used late. */
  private static final long HEAP_SLACK_KIB = 2 * 1024;

  /** The allocator keeps chunks for the largest burst that it has seen. */
  private static final long DIRECT_SLACK_KIB = 16 * 1024;

  String row(int round) {
    return "| %d | %d | %d | %d | %d | %d |"
        .formatted(round, inFlight, sockets, descriptors, heapKib, directKib);
  }

  /** What should be at zero and is not, given the gateway before its first client. */
  List<String> leftovers(Footprint fresh) {
    List<String> problems = new ArrayList<>();
    if (inFlight != 0) {
      problems.add("in flight at rest: " + inFlight);
    }
    if (sockets > fresh.sockets) {
      problems.add("connections open at rest: " + (sockets - fresh.sockets));
    }
    return problems;
  }

  List<String> growthSince(Footprint warm) {
    List<String> problems = new ArrayList<>();
    if (descriptors > warm.descriptors) {
      problems.add("descriptors grew by " + (descriptors - warm.descriptors));
    }
    if (heapKib > warm.heapKib + HEAP_SLACK_KIB) {
      problems.add("the live heap grew by " + (heapKib - warm.heapKib) + " KiB");
    }
    if (directKib > warm.directKib + DIRECT_SLACK_KIB) {
      problems.add("direct memory grew by " + (directKib - warm.directKib) + " KiB");
    }
    return problems;
  }
}

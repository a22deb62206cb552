package io.evenkeel.gateway.config;

import static java.util.stream.Collectors.joining;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** A pool's {@code upstreams}, each an address or a mapping. */
final class UpstreamList {
  private record Entry(Upstream upstream, int warmConnections, Place place) {
    @Override
    public String toString() {
      return upstream
          + (upstream.weight() == 1 ? "" : " weight " + upstream.weight())
          + (upstream.labels().isEmpty() ? "" : " " + Place.printable(upstream.labels().toString()))
          + (warmConnections == 0 ? "" : " with " + warmConnections + " warm connections");
    }
  }

  private final Map<Upstream, Entry> entries = new LinkedHashMap<>();
  private final int warm;
  private final boolean discovers;

  UpstreamList(Section pool) {
    warm = pool.optional("warm-connections").map(UpstreamList::warmCount).orElse(0);
    discovers = pool.has("discovery");
    if (discovers && !pool.has("upstreams")) {
      return;
    }
    Value list = pool.required("upstreams");
    for (Value item : list.list()) {
      Entry entry = item instanceof Value.Mapping ? read(item, warm) : plain(item, warm);
      Entry earlier = entries.put(entry.upstream, entry);
      if (earlier != null) {
        throw item.error(
            "%s is already listed on line %d; list it once, with a weight"
                .formatted(entry.upstream, earlier.place.line()));
      }
    }
    if (entries.isEmpty() && !discovers) {
      throw list.error("this pool has no upstream");
    }
  }

  private static Entry plain(Value address, int warm) {
    return new Entry(address.blame(() -> Upstream.of(address.text())), warm, address.place());
  }

  private static Entry read(Value item, int warm) {
    Section section = item.section("address", "weight", "priority", "zone", "warm-connections");
    Upstream upstream = plain(section.required("address"), warm).upstream;
    upstream = with(section, "weight", upstream, (it, weight) -> it.withWeight(weight.integer()));
    upstream = with(section, "priority", upstream, (it, rank) -> it.withPriority(rank.integer()));
    upstream =
        with(section, "zone", upstream, (it, zone) -> it.withLabel(Upstream.ZONE, zone.name()));
    return new Entry(
        upstream,
        section.optional("warm-connections").map(UpstreamList::warmCount).orElse(warm),
        item.place());
  }

  private static Upstream with(
      Section section,
      String key,
      Upstream upstream,
      BiFunction<Upstream, Value, Upstream> change) {
    return section
        .optional(key)
        .map(value -> value.blame(() -> change.apply(upstream, value)))
        .orElse(upstream);
  }

  static int warmCount(Value count) {
    count.blame(() -> Backend.builder().warmConnections(count.integer()));
    return count.integer();
  }

  List<Upstream> all() {
    return entries.values().stream().map(Entry::upstream).toList();
  }

  int warmConnections(Upstream upstream) {
    Entry entry = entries.get(upstream);
    return entry == null ? warmIfDiscovered() : entry.warmConnections;
  }

  int warmIfDiscovered() {
    return discovers ? warm : 0;
  }

  boolean hasWarmConnections() {
    return warmIfDiscovered() > 0
        || entries.values().stream().anyMatch(it -> it.warmConnections > 0);
  }

  String describe(int most) {
    return entries.values().stream().limit(most).map(Entry::toString).collect(joining(", "))
        + (entries.size() > most ? " and " + (entries.size() - most) + " more" : "");
  }
}

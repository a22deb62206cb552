package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pool's {@code upstreams}, each an address or a mapping. */
final class UpstreamList {
  private static final Pattern URL = Pattern.compile("(?i)(https?)://([^/@?#]*?)(:[0-9]+)?/?");

  /** The address is shown as it was written if it came from a variable. */
  private record Entry(Upstream upstream, int warmConnections, Value address) {
    @Override
    public String toString() {
      return (address.secrets().isEmpty() ? upstream.toString() : address.written())
          + (upstream.weight() == 1 ? "" : " weight " + upstream.weight())
          + (upstream.labels().isEmpty() ? "" : " " + Place.printable(upstream.labels().toString()))
          + (warmConnections == 0 ? "" : " with " + warmConnections + " warm connections");
    }
  }

  private final Map<Upstream, Entry> entries = new LinkedHashMap<>();
  private final int warm;
  private final boolean discovers;
  private final boolean tls;

  UpstreamList(Section pool) {
    warm = pool.optional("warm-connections").map(UpstreamList::warmCount).orElse(0);
    discovers = pool.has("discovery");
    tls = pool.has("tls");
    if (discovers && !pool.has("upstreams")) {
      return;
    }
    Value list = pool.required("upstreams");
    pool.each("upstreams", this::add);
    if (list.list().isEmpty() && !discovers) {
      throw list.error("this pool has no upstream");
    }
  }

  private Entry add(Value item) {
    Entry entry = item instanceof Value.Mapping ? read(item) : plain(item);
    Entry earlier = entries.putIfAbsent(entry.upstream, entry);
    if (earlier != null) {
      throw item.error(
          "%s is already listed on line %d; list it once, with a weight"
              .formatted(entry.upstream, earlier.address.place().line()));
    }
    return entry;
  }

  private Entry plain(Value address) {
    return new Entry(address.blame(() -> Upstream.of(withoutScheme(address))), warm, address);
  }

  private String withoutScheme(Value address) {
    Matcher url = URL.matcher(address.text());
    if (!url.matches() && address.text().matches("(?is)https?://.*")) {
      throw address.error(
          "an upstream's URL can have no user, path or query; a route's filters can add those");
    }
    if (!url.matches()) {
      return address.text();
    }
    if (url.group(1).equalsIgnoreCase("https") != tls) {
      throw address.error(
          tls
              ? "this pool has 'tls', so its upstreams are not http://"
              : "for https://, give this pool 'tls: {}'");
    }
    return url.group(2) + requireNonNullElse(url.group(3), tls ? ":443" : ":80");
  }

  private Entry read(Value item) {
    Section section =
        item.section("address", "weight", "priority", "zone", "probe-port", "warm-connections");
    Upstream upstream = plain(section.required("address")).upstream;
    upstream = with(section, "weight", upstream, (it, weight) -> it.withWeight(weight.integer()));
    upstream =
        with(section, "probe-port", upstream, (it, port) -> it.withProbePort(port.integer()));
    upstream = with(section, "priority", upstream, (it, rank) -> it.withPriority(rank.integer()));
    upstream =
        with(section, "zone", upstream, (it, zone) -> it.withLabel(Upstream.ZONE, zone.name()));
    return new Entry(
        upstream,
        section.optional("warm-connections").map(UpstreamList::warmCount).orElse(warm),
        section.required("address"));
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

  /** Where the file lists it, if it does. */
  Optional<Value> find(Upstream upstream) {
    return Optional.ofNullable(entries.get(upstream)).map(Entry::address);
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

package io.evenkeel.gateway.workers;

import static java.util.Objects.requireNonNull;

import io.evenkeel.gateway.admin.JsonTree;
import io.evenkeel.gateway.log.RecentFailures;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The workers' {@code /status} pages as one, of the same shape. */
final class MergedStatus {
  private static final List<String> COUNTS = List.of("inFlight", "requests", "errors");

  private static final List<String> POOL_COUNTS =
      List.of("limit", "unanswered", "queued", "shed", "hedgesSent", "hedgesWon");

  /** Worst first. The page shows the worst, so that one worker's trouble is not hidden. */
  private static final List<String> STATES =
      List.of("draining", "disabled", "unhealthy", "ejected", "unchecked", "available");

  /** Each worker's view, by pool and address. Discovery may tell workers different things. */
  private final Map<String, Map<String, List<Map<String, Object>>>> pools = new LinkedHashMap<>();

  /** Each worker's view of each pool as a whole. */
  private final Map<String, List<Map<String, Object>>> totals = new HashMap<>();

  private final List<Map<String, Object>> pages;

  MergedStatus(Collection<String> texts) {
    pages = texts.stream().map(JsonTree::parse).toList();
    pages.forEach(page -> JsonTree.object(page.get("pools")).forEach(this::add));
  }

  private void add(String name, Object pool) {
    totals.computeIfAbsent(name, absent -> new ArrayList<>()).add(JsonTree.object(pool));
    Map<String, List<Map<String, Object>>> views =
        pools.computeIfAbsent(name, absent -> new LinkedHashMap<>());
    for (Object upstream : (List<?>) requireNonNull(JsonTree.object(pool).get("upstreams"))) {
      Map<String, Object> view = JsonTree.object(upstream);
      views
          .computeIfAbsent(String.valueOf(view.get("address")), absent -> new ArrayList<>())
          .add(view);
    }
  }

  Set<UpstreamName> upstreams() {
    Set<UpstreamName> names = new HashSet<>();
    pools.forEach(
        (pool, views) ->
            views.keySet().forEach(address -> names.add(new UpstreamName(pool, address))));
    return names;
  }

  /** The supervisor's own parts take the place of any worker's. */
  byte[] json(Map<String, Object> own) {
    Map<String, Object> merged = new LinkedHashMap<>();
    pools.forEach((name, views) -> merged.put(name, mergePool(name, views.values())));
    // All workers have the same listeners and certificates.
    Map<String, Object> page = new LinkedHashMap<>(pages.get(0));
    Map<String, Object> memory = new LinkedHashMap<>();
    putSums(
        all("memory").map(JsonTree::object).toList(), List.of("usedBytes", "limitBytes"), memory);
    page.put("pools", merged);
    page.replace("memory", memory);
    page.replace(
        "failures",
        all("failures")
            .flatMap(lines -> ((List<?>) lines).stream())
            .map(JsonTree::object)
            .sorted(
                Comparator.comparing(
                        (Map<String, Object> line) ->
                            (BigDecimal) requireNonNull(line.get("timeMs")))
                    .reversed())
            .limit(RecentFailures.KEPT)
            .toList());
    page.remove("reload");
    page.putAll(own);
    return JsonTree.print(page);
  }

  private Stream<Object> all(String part) {
    return pages.stream().flatMap(page -> Stream.ofNullable(page.get(part)));
  }

  private Map<String, Object> mergePool(
      String name, Collection<List<Map<String, Object>>> upstreams) {
    List<Map<String, Object>> views = requireNonNull(totals.get(name));
    Map<String, Object> merged = new LinkedHashMap<>();
    merged.put("upstreams", upstreams.stream().map(MergedStatus::merge).toList());
    putSums(views, POOL_COUNTS, merged);
    putMean(views, "hedgeDelayMs", merged);
    return merged;
  }

  private static Map<String, Object> merge(List<Map<String, Object>> views) {
    Map<String, Object> worst = Collections.min(views, Comparator.comparingInt(MergedStatus::rank));
    Map<String, Object> merged = new LinkedHashMap<>(worst);
    putSums(views, COUNTS, merged);
    merged.put("usable", views.stream().anyMatch(view -> Objects.equals(view.get("usable"), true)));
    putMean(views, "latencyMs", merged);
    views.stream()
        .flatMap(view -> Stream.ofNullable(view.get("concerns")))
        .findFirst()
        .ifPresent(concerns -> merged.putIfAbsent("concerns", concerns));
    long alike = views.stream().filter(view -> rank(view) == rank(worst)).count();
    if (alike < views.size()) {
      merged.put(
          "reason", "%s (in %d of %d workers)".formatted(worst.get("reason"), alike, views.size()));
    }
    return merged;
  }

  private static void putSums(
      List<Map<String, Object>> views, List<String> fields, Map<String, Object> merged) {
    for (String field : fields) {
      numbers(views, field).reduce(BigDecimal::add).ifPresent(sum -> merged.put(field, sum));
    }
  }

  private static void putMean(
      List<Map<String, Object>> views, String field, Map<String, Object> merged) {
    numbers(views, field)
        .mapToDouble(BigDecimal::doubleValue)
        .average()
        .ifPresent(mean -> merged.put(field, BigDecimal.valueOf(mean)));
  }

  private static int rank(Map<String, Object> view) {
    return STATES.indexOf(String.valueOf(view.get("state")));
  }

  private static Stream<BigDecimal> numbers(List<Map<String, Object>> views, String field) {
    return views.stream().flatMap(view -> Stream.ofNullable((BigDecimal) view.get(field)));
  }
}

package io.evenkeel.benchmarks.proxies;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The results as a table, followed by the conditions under which they hold. */
final class MarkdownReport {
  private MarkdownReport() {}

  static String render(
      List<Result> results, int rounds, Map<String, String> versions, String hardware) {
    StringBuilder table =
        new StringBuilder(
            """
        | Workload | Proxy | CPU per request (us) | Ratio to HAProxy | Ratio to the better peer |
        |---|---|--:|--:|--:|
        """);
    for (Result result : results) {
      result.microsByProxy().keySet().forEach(proxy -> table.append(row(result, proxy)));
    }
    String programs =
        versions.entrySet().stream()
            .map(version -> version.getKey() + " " + version.getValue())
            .collect(Collectors.joining(", "));
    return """
        %s
        Medians of %d alternating one-second rounds, with quartiles in brackets. Ratios are taken round by round.

        - Versions: %s
        - Hardware: %s
        """
        .formatted(table, rounds, programs, hardware);
  }

  private static String row(Result result, String proxy) {
    String ratio =
        proxy.equals(Haproxy.NAME)
            ? "1"
            : result.ratio(proxy, Haproxy.NAME).map(MarkdownReport::cell).orElse("-");
    return "| "
        + String.join(
            " | ",
            result.workload(),
            proxy,
            cell(result.micros(proxy)),
            ratio,
            toBetterPeer(result, proxy))
        + " |\n";
  }

  private static String toBetterPeer(Result result, String proxy) {
    if (!proxy.equals(Gateway.NAME)) {
      return "-";
    }
    return result
        .betterPeerOf(proxy)
        .flatMap(peer -> result.ratio(proxy, peer).map(ratio -> cell(ratio) + ", " + peer))
        .orElse("-");
  }

  private static String cell(Quartiles figures) {
    return String.format(
        Locale.ROOT, "%.2f (%.2f-%.2f)", figures.median(), figures.lower(), figures.upper());
  }
}

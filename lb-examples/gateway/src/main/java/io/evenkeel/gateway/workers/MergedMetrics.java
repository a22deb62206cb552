package io.evenkeel.gateway.workers;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The workers' Prometheus pages as one, in which each sample has a {@code worker} label. */
final class MergedMetrics {
  private static final Pattern HEADER = Pattern.compile("# (HELP|TYPE) (\\S+)");
  private static final Pattern SAMPLE = Pattern.compile("([a-zA-Z_:][\\w:]*)(\\{)?");

  /** The format wants a family's lines together, and each of its headers once. */
  private record Family(Map<String, String> headers, StringBuilder samples) {}

  private final Map<String, Family> families = new LinkedHashMap<>();

  private MergedMetrics() {}

  static String of(SortedMap<Integer, String> pagesByWorker) {
    MergedMetrics merged = new MergedMetrics();
    pagesByWorker.forEach(merged::add);
    StringBuilder page = new StringBuilder();
    for (Family family : merged.families.values()) {
      family.headers().values().forEach(line -> page.append(line).append('\n'));
      page.append(family.samples());
    }
    return page.toString();
  }

  private void add(int worker, String page) {
    String current = "";
    for (String line : page.split("\n", -1)) {
      Matcher header = HEADER.matcher(line);
      Matcher sample = SAMPLE.matcher(line);
      if (header.lookingAt()) {
        current = header.group(2);
        family(current).headers().putIfAbsent(header.group(1), line);
      } else if (sample.lookingAt()) {
        String name = sample.group(1);
        String rest = (sample.group(2) == null ? "}" : "") + line.substring(sample.end());
        family(name.startsWith(current + "_") ? current : name) // _bucket, _count and _sum
            .samples()
            .append(name + "{worker=\"" + worker + (rest.startsWith("}") ? "\"" : "\","))
            .append(rest)
            .append('\n');
      }
    }
  }

  private Family family(String name) {
    return families.computeIfAbsent(
        name, absent -> new Family(new TreeMap<>(), new StringBuilder()));
  }
}

package io.evenkeel.gateway.config;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys {@code metrics}, {@code access-log} and {@code log-format}. */
public record ReportingPlan(
    boolean meters, boolean perUpstream, @Nullable AccessLogPlan accessLog, boolean jsonLog) {
  static ReportingPlan of(Section top) {
    Section metrics = top.section("metrics", "enabled", "per-upstream");
    return new ReportingPlan(
        // Without an admin listener nobody could read them.
        metrics.optional("enabled").map(Value::flag).orElse(true) && top.has("admin"),
        metrics.optional("per-upstream").map(Value::flag).orElse(true),
        top.optional("access-log").map(AccessLogPlan::of).orElse(null),
        top.optional("log-format")
            .map(word -> word.oneOf("log format", List.of("text", "json")).equals("json"))
            .orElse(false));
  }

  List<String> describe() {
    List<String> lines = new ArrayList<>();
    if (meters) {
      lines.add("metrics: " + (perUpstream ? "for each upstream" : "totals for each pool"));
    }
    if (accessLog != null) {
      lines.add("access log: " + accessLog);
    }
    if (jsonLog) {
      lines.add("process log: JSON");
    }
    return lines;
  }
}

package io.evenkeel.gateway.config;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys {@code metrics}, {@code access-log} and {@code log-format}. */
public record ReportingPlan(
    boolean meters,
    boolean perUpstream,
    boolean tooManyToMeter,
    int listedUpstreams,
    @Nullable AccessLogPlan accessLog,
    boolean jsonLog) {
  /** An upstream's meters take over ten times the memory of the upstream itself. */
  private static final int MOST_METERED_UNASKED = 1000;

  public static final String TOO_MANY_TO_METER =
      "totals for each pool, since the file lists over 1,000 upstreams; 'per-upstream: true' overrides this";

  static ReportingPlan of(Section top, int listedUpstreams) {
    Section metrics = top.section("metrics", "enabled", "per-upstream");
    // Without an admin listener nobody could read them.
    boolean meters = metrics.read("enabled", Value::flag).orElse(true) && top.has("admin");
    boolean tooMany =
        meters && !metrics.has("per-upstream") && listedUpstreams > MOST_METERED_UNASKED;
    return new ReportingPlan(
        meters,
        metrics.read("per-upstream", Value::flag).orElse(!tooMany),
        tooMany,
        listedUpstreams,
        top.read("access-log", AccessLogPlan::of).orElse(null),
        top.read(
                "log-format",
                word -> word.oneOf("log format", List.of("text", "json")).equals("json"))
            .orElse(false));
  }

  List<String> describe() {
    List<String> lines = new ArrayList<>();
    if (tooManyToMeter) {
      lines.add("metrics: " + TOO_MANY_TO_METER);
    } else if (meters) {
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

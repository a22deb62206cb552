package io.evenkeel.gateway.config;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole configuration, validated and not yet started. */
public record GatewayPlan(
    List<ListenerPlan> listeners,
    List<PoolPlan> pools,
    @Nullable AdminPlan admin,
    ReportingPlan reporting,
    MemoryPlan memory,
    Duration shutdownDelay,
    Duration shutdownGrace,
    boolean usesTls) {

  static GatewayPlan of(Value file) {
    Section top =
        file.section(
            "listeners",
            "pools",
            "admin",
            "memory",
            "metrics",
            "access-log",
            "log-format",
            "shutdown-delay",
            "shutdown-grace");
    List<PoolPlan> pools = top.required("pools").entries().stream().map(PoolPlan::new).toList();
    Map<String, PoolPlan> byName = pools.stream().collect(toMap(PoolPlan::name, pool -> pool));
    List<ListenerPlan> listeners =
        top.required("listeners").list().stream()
            .flatMap(each -> ListenerPlan.of(each, byName).stream())
            .toList();
    if (listeners.isEmpty()) {
      throw top.required("listeners").error("there is no listener");
    }
    AdminPlan admin = top.optional("admin").map(AdminPlan::of).orElse(null);
    GatewayPlan plan =
        new GatewayPlan(
            listeners,
            pools,
            admin,
            ReportingPlan.of(top, pools.stream().mapToInt(pool -> pool.listed().size()).sum()),
            new MemoryPlan(top),
            top.optional("shutdown-delay").map(Value::duration).orElse(Duration.ZERO),
            top.optional("shutdown-grace").map(Value::duration).orElse(Duration.ofSeconds(25)),
            Stream.concat(
                    top.list("listeners").stream(),
                    top.required("pools").entries().stream().map(Value.Field::value))
                .flatMap(each -> each.entries().stream())
                .anyMatch(field -> field.key().equals("tls")));
    requireDistinct(plan.binds());
    return plan;
  }

  private static void requireDistinct(List<Bind> binds) {
    Map<String, Bind> seen = new HashMap<>();
    for (Bind bind : binds) {
      Bind earlier = bind.takesAnyPort() ? null : seen.put(bind.toString(), bind);
      if (earlier != null) {
        throw bind.place().error(bind + " is already bound on line " + earlier.place().line());
      }
    }
  }

  /** The listeners' addresses in order, and then the admin listener's. */
  public List<Bind> binds() {
    return Stream.concat(
            listeners.stream().map(ListenerPlan::bind),
            Stream.ofNullable(admin).map(AdminPlan::bind))
        .toList();
  }

  /** What {@code --check} prints. */
  public List<String> describe() {
    List<String> lines = new ArrayList<>();
    for (ListenerPlan listener : listeners) {
      lines.add("listener " + listener.bind() + " (" + listener.summary() + ")");
      lines.addAll(listener.details());
    }
    for (PoolPlan pool : pools) {
      lines.add("pool " + pool.summary());
      lines.addAll(pool.details());
    }
    if (admin != null) {
      lines.add("admin " + admin);
    }
    lines.addAll(memory.describe());
    lines.addAll(reporting.describe());
    lines.add(
        "shutdown: serve on for %d ms, then drain for at most %d ms"
            .formatted(shutdownDelay.toMillis(), shutdownGrace.toMillis()));
    return lines.stream().map(Place::printable).toList();
  }
}

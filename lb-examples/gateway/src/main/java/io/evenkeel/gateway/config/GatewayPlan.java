package io.evenkeel.gateway.config;

import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    boolean usesTls,
    @Nullable Bind handoverSocket,
    List<Certificate> certificates,
    List<String> doubts) {

  static GatewayPlan of(Value file) {
    return file.place().source().collect(() -> read(file));
  }

  private static GatewayPlan read(Value file) {
    Source source = file.place().source();
    Section top =
        file.section(
            "listeners",
            "pools",
            "admin",
            "memory",
            "metrics",
            "access-log",
            "handover-socket",
            "log-format",
            "shutdown-delay",
            "shutdown-grace");
    Map<String, PoolPlan> byName = new LinkedHashMap<>();
    for (Value.Field entry : top.required("pools").entries()) {
      byName.put(
          entry.key(),
          source
              .attempt(() -> new PoolPlan(entry))
              .orElseGet(() -> PoolPlan.standIn(entry.place())));
    }
    List<PoolPlan> pools = List.copyOf(byName.values());
    if (top.required("listeners").list().isEmpty()) {
      throw top.required("listeners").error("there is no listener");
    }
    List<ListenerPlan> listeners =
        top.each("listeners", each -> ListenerPlan.of(each, byName)).stream()
            .flatMap(List::stream)
            .toList();
    AdminPlan admin = top.read("admin", AdminPlan::of).orElse(null);
    ReportingPlan reporting =
        ReportingPlan.of(top, pools.stream().mapToInt(pool -> pool.listed().size()).sum());
    Duration delay = top.read("shutdown-delay", Value::duration).orElse(Duration.ZERO);
    Duration grace = top.read("shutdown-grace", Value::duration).orElse(Duration.ofSeconds(25));
    Bind handover = top.read("handover-socket", Bind::ofPath).orElse(null);
    MemoryPlan memory = new MemoryPlan(top);
    requireDistinct(bindsOf(listeners, admin));
    boolean usesTls = false;
    if (source.errorCount() == 0) {
      top.list("listeners").forEach(listener -> ListenerWarnings.check(listener, byName));
      usesTls =
          Stream.concat(
                  top.list("listeners").stream(),
                  top.required("pools").entries().stream().map(Value.Field::value))
              .anyMatch(each -> each.get("tls").isPresent());
    }
    return new GatewayPlan(
        listeners,
        pools,
        admin,
        reporting,
        memory,
        delay,
        grace,
        usesTls,
        handover,
        List.copyOf(source.certificates),
        source.warnings());
  }

  /**
   * What is allowed but probably not meant, and the certificates that are out of date or nearly so.
   */
  public List<String> warnings() {
    return Stream.concat(doubts.stream(), certificateWarnings().stream()).toList();
  }

  public List<String> certificateWarnings() {
    Instant now = Instant.now();
    return certificates.stream().flatMap(each -> each.warningAt(now).stream()).toList();
  }

  /**
   * Throws for what would stop a start on this machine, as far as that can be told without a
   * socket.
   */
  public void requireFolders() {
    List<String> errors = new ArrayList<>();
    for (Bind bind : Stream.concat(binds().stream(), Stream.ofNullable(handoverSocket)).toList()) {
      if (bind.address() instanceof UnixDomainSocketAddress socket) {
        unwritable(socket.getPath())
            .map(why -> bind.place().error(why).getMessage())
            .ifPresent(errors::add);
      }
    }
    AccessLogPlan log = reporting.accessLog();
    if (log != null) {
      Optional.ofNullable(log.file())
          .flatMap(GatewayPlan::unwritable)
          .map(why -> log.place().error(why).getMessage())
          .ifPresent(errors::add);
    }
    if (!errors.isEmpty()) {
      throw new ConfigException(String.join("\n", errors));
    }
  }

  private static Optional<String> unwritable(Path file) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file)) {
      return Optional.of(file + " is a folder");
    }
    if (!Files.isDirectory(folder)) {
      return Optional.of("the folder " + folder + " does not exist");
    }
    return Files.isWritable(Files.exists(file) ? file : folder)
        ? Optional.empty()
        : Optional.of("permission to write " + file + " is denied");
  }

  private static void requireDistinct(List<Bind> binds) {
    Map<String, Bind> seen = new HashMap<>();
    for (Bind bind : binds) {
      Bind earlier = bind.takesAnyPort() ? null : seen.put(bind.toString(), bind);
      if (earlier != null) {
        bind.place()
            .source()
            .report(
                bind.place().error(bind + " is already bound on line " + earlier.place().line()));
      }
    }
  }

  /** The listeners' addresses in order, and then the admin listener's. */
  public List<Bind> binds() {
    return bindsOf(listeners, admin);
  }

  private static List<Bind> bindsOf(List<ListenerPlan> listeners, @Nullable AdminPlan admin) {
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
    if (handoverSocket != null) {
      lines.add("handover socket: " + handoverSocket);
    }
    lines.addAll(memory.describe());
    lines.addAll(reporting.describe());
    lines.add(
        "shutdown: serve on for %d ms, then drain for at most %d ms"
            .formatted(shutdownDelay.toMillis(), shutdownGrace.toMillis()));
    return lines.stream().map(Place::printable).toList();
  }
}

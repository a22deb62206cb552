package io.evenkeel.gateway.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;

import io.evenkeel.core.pool.PoolEvent;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.gateway.admin.CompressedText;
import io.evenkeel.gateway.admin.Control;
import io.evenkeel.gateway.admin.Drain;
import io.evenkeel.gateway.admin.StatusJson;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.config.ListenerPlan;
import io.evenkeel.gateway.config.Parts;
import io.evenkeel.gateway.config.PoolPlan;
import io.evenkeel.gateway.config.ReportingPlan;
import io.evenkeel.gateway.config.RunningPool;
import io.evenkeel.gateway.exit.EventLoopWatch;
import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.ssl.OpenSsl;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one plan after another. Its public methods block, apart from those of {@link Control}. */
public final class Gateway implements Replaceable, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private static final int CERTIFICATE_REMINDER_HOURS = 12;

  /** Clients that were accepted just before a take-over reach their proxy within this time. */
  private static final Duration RETIRING_DELAY = Duration.ofMillis(500);

  private final Supplier<GatewayPlan> source;
  private final EventLoopGroup group;
  private final Ports ports;
  private final boolean worker;
  private final LastReload lastReload = new LastReload();

  private final Drains drains = new Drains(this::pool);

  private final Reporting reporting = new Reporting();
  private final AdminListener admin = new AdminListener(this);

  /**
   * Reloads read files and bind ports, and pages can be large, so both are made here, off the event
   * loops.
   */
  private final ExecutorService reloader =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("evenkeel-reload", true));

  /** Those of listeners that a reload removed, until they have drained. */
  private final Set<ListenerPlan.Running> leaving = ConcurrentHashMap.newKeySet();

  // Written under this object's lock.
  private volatile GatewayPlan plan;
  private Map<Port, ListenerPlan.Running> proxies = Map.of();
  private @Nullable Parts parts;

  private volatile Map<String, RunningPool> pools = Map.of();
  private final CompletableFuture<Void> probed = new CompletableFuture<>();
  private volatile boolean retired;
  private volatile boolean draining;

  private Gateway(Supplier<GatewayPlan> source, Transport transport, int threads, boolean worker) {
    this.source = source;
    this.worker = worker;
    this.plan = source.get();
    this.group = transport.newEventLoopGroup(threads);
    EventLoopWatch.watch(group);
    this.ports = worker ? Ports.shared(transport, group) : Ports.exclusive(transport, group);
  }

  /** Starts serving, or throws and leaves no port or thread behind. */
  public static Gateway start(Supplier<GatewayPlan> source, Transport transport, int threads) {
    return start(source, transport, threads, false, first -> Inheritance.NONE);
  }

  /**
   * A worker's ports are {@linkplain Ports#shared shared}, and it has no admin listener. With
   * inherited sockets, it accepts only from {@link #acceptOnceReady} on.
   */
  public static Gateway start(
      Supplier<GatewayPlan> source,
      Transport transport,
      int threads,
      boolean worker,
      Function<GatewayPlan, Inheritance> inherit) {
    Gateway gateway = new Gateway(source, transport, threads, worker);
    Inheritance inheritance;
    try {
      inheritance = inherit.apply(gateway.plan);
      gateway.ports.inherit(inheritance);
      gateway.apply(gateway.plan);
    } catch (RuntimeException failure) {
      gateway.close();
      throw failure;
    }
    LOG.info("Transport {}, {} event loop{}", transport, threads, threads == 1 ? "" : "s");
    all(gateway.pools.values().stream().map(pool -> pool.backend().pool().ready()))
        .whenComplete((first, removedByAReload) -> gateway.probed.complete(null));
    // Before the first client, so that none reaches an upstream that the operator has drained.
    gateway.drains.applyOnceKnown(inheritance.drains(), gateway.probed);
    if (inheritance.loans().isEmpty()) {
      gateway.ports.startAccepting();
    }
    gateway.group.scheduleAtFixedRate(
        () -> gateway.plan.certificateWarnings().forEach(LOG::warn),
        CERTIFICATE_REMINDER_HOURS,
        CERTIFICATE_REMINDER_HOURS,
        HOURS);
    return gateway;
  }

  @Override
  public GatewayPlan plan() {
    return plan;
  }

  @Override
  public void onReload(Runnable action) {
    lastReload.onSuccess(action);
  }

  @Override
  public List<Loan> lend() {
    if (draining) {
      throw new StartException("the gateway is shutting down");
    }
    return List.of(ports.lend());
  }

  @Override
  public void endLoans() {
    ports.endLoan();
  }

  @Override
  public void acceptOnceReady() {
    probed.join();
    ports.startAccepting();
  }

  @Override
  public void retire() {
    retired = true;
    draining = true;
    ports.leave();
    admin.retire();
  }

  @Override
  public CompletionStage<Void> reload() {
    return CompletableFuture.runAsync(this::reloadNow, reloader)
        .whenComplete(
            (done, failure) -> {
              Exit.ifOutOfMemory(failure);
              if (failure == null) {
                lastReload.succeeded();
                LOG.info("Reloaded");
              } else {
                String why =
                    String.valueOf(requireNonNullElse(failure.getCause(), failure).getMessage());
                lastReload.failed(why);
                LOG.error("Not reloaded: {}", why);
              }
            });
  }

  private void reloadNow() {
    try {
      apply(source.get());
    } catch (RuntimeException failure) {
      reopenAccessLog();
      throw failure;
    }
  }

  /** For a reload that was refused. */
  public synchronized void reopenAccessLog() {
    if (!reloader.isShutdown()) {
      reporting.reopenAccessLog();
    }
  }

  /**
   * Once the plan fits the JVM, its access log is open and its ports are bound, nothing can fail.
   */
  private synchronized void apply(GatewayPlan next) {
    if (draining) {
      throw new StartException("the gateway is shutting down");
    }
    next.memory().requireRoom();
    List<Port> bound =
        reporting.applyWith(next.reporting(), () -> ports.replace(ports.wantedBy(next)));
    plan = next;
    if (!worker) {
      next.warnings().forEach(LOG::warn); // else its supervisor has, once for all
    }
    // Probes and warm connections draw on the shared budget, so the proxies use that one too.
    MemoryBudget.shared().resize(next.memory().bytes());
    LOG.info(
        "Memory budget {}; listeners without max-connections share {} connections",
        next.memory().summary(),
        MemoryBudget.shared().defaultMaxConnections());
    if (next.reporting().tooManyToMeter()) {
      LOG.info("Metrics: {}", ReportingPlan.TOO_MANY_TO_METER);
    }
    if (next.usesTls()) {
      LOG.info(
          "TLS by {}",
          OpenSsl.isAvailable()
              ? OpenSsl.versionString() + " on the listeners that it suits, else the JDK"
              : "the JDK");
    }
    Map<String, RunningPool> before = pools;
    applyPools();
    reporting.follow(next, pools.values(), bound.subList(0, next.listeners().size()));
    applyListeners(bound);
    before.forEach(
        (name, pool) -> {
          if (!pools.containsKey(name)) { // exchanges in flight may yet queue and retry on it
            group.schedule(pool::close, next.shutdownGrace().toNanos(), NANOSECONDS);
          }
        });
    admin.follow(next.admin(), bound.subList(next.listeners().size(), bound.size()));
  }

  private void applyPools() {
    Map<String, RunningPool> next = new LinkedHashMap<>();
    for (PoolPlan pool : plan.pools()) {
      LOG.info("Pool {}", pool.shortSummary());
      RunningPool running = pools.get(pool.name());
      if (running != null) {
        running.follow(pool);
      }
      next.put(
          pool.name(),
          running != null ? running : new RunningPool(pool, group, Gateway::logChange));
    }
    pools = Collections.unmodifiableMap(next);
  }

  private void applyListeners(List<Port> bound) {
    Parts fresh =
        new Parts(
            pools.keySet().stream().collect(toMap(name -> name, this::backend)),
            reporting.filters(),
            parts);
    Map<Port, ListenerPlan.Running> next = new LinkedHashMap<>();
    for (int index = 0; index < plan.listeners().size(); index++) {
      ListenerPlan listener = plan.listeners().get(index);
      Port port = bound.get(index);
      ListenerPlan.Running proxy =
          listener.start(fresh, reporting.listenersFor(port), proxies.get(port));
      next.put(port, proxy);
      port.serve(proxy.initializer());
      LOG.info("Listening on {} ({})", port.address(), listener.summary());
    }
    proxies.values().stream().filter(proxy -> !next.containsValue(proxy)).forEach(this::letGo);
    proxies = next;
    fresh.dropUnused();
    parts = fresh;
  }

  private Backend backend(String pool) {
    return requireNonNull(pools.get(pool)).backend();
  }

  private void letGo(ListenerPlan.Running proxy) {
    leaving.add(proxy);
    proxy
        .shutdown()
        .apply(Duration.ZERO, plan.shutdownGrace())
        .thenRun(() -> leaving.remove(proxy));
  }

  private static void logChange(PoolEvent event) {
    MemberState state = event.state();
    if (state == MemberState.UNHEALTHY || state == MemberState.EJECTED) {
      LOG.warn("{}", event);
    } else if (event.previousState() != MemberState.ABSENT // else the pool's summary named it,
        || event.member().upstream().labels().containsKey(Upstream.HOST_NAME)) { // if it could
      LOG.info("{}", event);
    }
  }

  @Override
  public CompletionStage<Boolean> isReady() {
    return completedFuture(probed.isDone() && !draining);
  }

  @Override
  public CompletionStage<byte[]> status() {
    return CompletableFuture.supplyAsync(
        () -> {
          Map<String, Object> more = Overview.of(plan, addresses());
          more.putAll(lastReload.describe());
          return StatusJson.of(
              pools.values().stream().map(pool -> pool.backend().pool()).toList(), more);
        },
        reloader);
  }

  @Override
  public CompletionStage<CompressedText> metrics() {
    return CompletableFuture.supplyAsync(reporting::scrape, reloader);
  }

  @Override
  public CompletionStage<Boolean> apply(Drain drain) {
    return completedFuture(drains.apply(drain));
  }

  @Override
  public List<Drain> drains() {
    return drains.list();
  }

  private Optional<UpstreamPool> pool(String name) {
    return Optional.ofNullable(pools.get(name)).map(running -> running.backend().pool());
  }

  public Ports ports() {
    return ports;
  }

  /** Where the listeners are bound, in the order of the file. */
  public synchronized List<String> addresses() {
    return proxies.keySet().stream().map(Port::address).toList();
  }

  public String adminAddress() {
    return admin.address();
  }

  /** Begins the shutdown. The result completes when the last client has gone. */
  public synchronized CompletableFuture<Void> drain() {
    draining = true;
    Duration delay = retired ? RETIRING_DELAY : plan.shutdownDelay();
    Duration grace = plan.shutdownGrace();
    LOG.info("Draining in {} ms, for at most {} ms", delay.toMillis(), grace.toMillis());
    Set<Port> listening = retired ? Set.of() : proxies.keySet();
    group.schedule(() -> listening.forEach(Port::close), delay.toNanos(), NANOSECONDS);
    return shutDownProxies(delay, grace);
  }

  /** Cuts whatever is still open, and waits until the ports and threads are gone. */
  @Override
  public synchronized void close() {
    draining = true;
    reloader.shutdown();
    shutDownProxies(Duration.ZERO, Duration.ZERO).join();
    pools.values().forEach(RunningPool::close);
    group.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
    reporting.close();
  }

  private CompletableFuture<Void> shutDownProxies(Duration delay, Duration grace) {
    return all(
        Stream.concat(proxies.values().stream(), leaving.stream())
            .map(proxy -> proxy.shutdown().apply(delay, grace)));
  }

  private static CompletableFuture<Void> all(Stream<CompletionStage<Void>> stages) {
    return CompletableFuture.allOf(
        stages.map(CompletionStage::toCompletableFuture).toArray(CompletableFuture<?>[]::new));
  }
}

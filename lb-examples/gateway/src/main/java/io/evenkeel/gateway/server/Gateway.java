package io.evenkeel.gateway.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.PoolEvent;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.gateway.admin.AdminServer;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.config.ListenerPlan;
import io.evenkeel.gateway.config.PoolPlan;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.ssl.OpenSsl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a plan. Its methods block, so they are for the main thread, never for an event loop. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private final GatewayPlan plan;
  private final EventLoopGroup group;
  private final List<Port> ports = new ArrayList<>();
  private final Map<String, Backend> backends = new LinkedHashMap<>();
  private final List<ListenerPlan.Running> proxies = new ArrayList<>();
  private @Nullable Port adminPort;
  private volatile boolean probed;
  private volatile boolean draining;

  private Gateway(GatewayPlan plan, EventLoopGroup group) {
    this.plan = plan;
    this.group = group;
  }

  /** Starts serving, or throws and leaves no port or thread behind. */
  public static Gateway start(GatewayPlan plan, Transport transport, int threads) {
    Gateway gateway = new Gateway(plan, transport.newEventLoopGroup(threads));
    try {
      gateway.bind(transport);
      LOG.info("Transport {}, {} event loop{}", transport, threads, threads == 1 ? "" : "s");
      if (plan.usesTls()) {
        LOG.info("TLS by {}", OpenSsl.isAvailable() ? OpenSsl.versionString() : "the JDK");
      }
      gateway.serve();
      return gateway;
    } catch (RuntimeException failure) {
      gateway.close();
      throw failure;
    }
  }

  private void bind(Transport transport) {
    for (ListenerPlan listener : plan.listeners()) {
      ports.add(new Port(listener.bind(), transport, group));
    }
    if (plan.admin() != null) {
      adminPort = new Port(plan.admin(), transport, group);
    }
  }

  private void serve() {
    for (PoolPlan pool : plan.pools()) {
      LOG.info("Pool {}", pool.summary());
      backends.put(pool.name(), pool.start(group, Gateway::logChange));
    }
    for (int index = 0; index < ports.size(); index++) {
      ListenerPlan listener = plan.listeners().get(index);
      ListenerPlan.Running proxy = listener.start(backends);
      proxies.add(proxy);
      ports.get(index).serve(proxy.initializer());
      LOG.info("Listening on {} ({})", ports.get(index).address(), listener.summary());
    }
    List<UpstreamPool> pools = backends.values().stream().map(Backend::pool).toList();
    all(pools.stream().map(UpstreamPool::ready)).thenRun(() -> probed = true);
    if (adminPort != null) {
      adminPort.serve(new AdminServer(pools, () -> probed && !draining));
      LOG.info("Admin on {}", adminPort.address());
    }
  }

  private static void logChange(PoolEvent event) {
    MemberState state = event.state();
    if (state == MemberState.UNHEALTHY || state == MemberState.EJECTED) {
      LOG.warn("{}", event);
    } else if (event.previousState() != MemberState.ABSENT) { // the pool's summary named it
      LOG.info("{}", event);
    }
  }

  /** Where the listeners are bound, in the order of the file. */
  public List<String> addresses() {
    return ports.stream().map(Port::address).toList();
  }

  public String adminAddress() {
    return requireNonNull(adminPort, "there is no admin listener").address();
  }

  /** Begins the shutdown. The result completes when the last client has gone. */
  public CompletableFuture<Void> drain() {
    draining = true;
    Duration delay = plan.shutdownDelay();
    Duration grace = plan.shutdownGrace();
    LOG.info("Draining in {} ms, for at most {} ms", delay.toMillis(), grace.toMillis());
    group.schedule(() -> ports.forEach(Port::close), delay.toNanos(), NANOSECONDS);
    return all(proxies.stream().map(proxy -> proxy.shutdown().apply(delay, grace)));
  }

  /** Cuts whatever is still open, and waits until the ports and threads are gone. */
  @Override
  public void close() {
    all(proxies.stream().map(proxy -> proxy.shutdown().apply(Duration.ZERO, Duration.ZERO))).join();
    for (Backend backend : backends.values()) {
      backend.close();
      backend.pool().close();
    }
    group.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
  }

  private static CompletableFuture<Void> all(Stream<CompletionStage<Void>> stages) {
    return CompletableFuture.allOf(
        stages.map(CompletionStage::toCompletableFuture).toArray(CompletableFuture<?>[]::new));
  }
}

package io.evenkeel.gateway.config;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.pool.PoolListener;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.netty.channel.EventLoopGroup;
import org.jspecify.annotations.Nullable;

/** A pool and its backend, which follow one plan after another. */
public final class RunningPool implements AutoCloseable {
  private final EventLoopGroup group;
  private final Backend backend;
  private volatile PoolPlan plan;
  private DialerPlan dialing;
  private @Nullable Discovery discovery;

  /** Starts the discovery, the probes and the warm connections. */
  public RunningPool(PoolPlan plan, EventLoopGroup group, PoolListener listener) {
    this.group = group;
    this.plan = plan;
    this.dialing = plan.dialing;
    this.backend = backendSettings().build(settings(plan, false).listener(listener).build());
  }

  public Backend backend() {
    return backend;
  }

  public void follow(PoolPlan next) {
    boolean sameDiscovery = next.discovery != null && next.discovery.isSameAs(plan.discovery);
    boolean discovered = hasDiscoveredMembers();
    if (!sameDiscovery || !discovered) {
      discovery = null;
    }
    plan = next;
    // The same dialer keeps the connections that it made.
    dialing = dialing.isSameAs(next.dialing) ? dialing : next.dialing;
    backend.reconfigure(backendSettings());
    backend.pool().reconfigure(settings(next, discovered));
  }

  private Backend.Builder backendSettings() {
    Backend.Builder settings = plan.backend(group).dialer(dialing.dialer);
    if (plan.upstreams.hasWarmConnections()) {
      // A relay keeps the settings that it began with. This function asks whichever plan is in
      // force, so that those settings do not keep an old list of upstreams alive.
      settings.warmConnections(upstream -> plan.upstreams.warmConnections(upstream));
    }
    return settings;
  }

  private UpstreamPool.Builder settings(PoolPlan next, boolean discovered) {
    UpstreamPool.Builder settings = next.pool(group);
    if (next.discovery == null) {
      return settings.upstreams(next.listed());
    }
    // A builder that is given no upstreams leaves the pool those that it has.
    if (!discovered && !next.listed().isEmpty()) {
      settings.upstreams(next.listed());
    }
    // The same discovery keeps its timer and its last good answers.
    if (discovery == null) {
      discovery = next.discovery.build(group);
    }
    return settings.discovery(discovery);
  }

  private boolean hasDiscoveredMembers() {
    return backend.pool().members().stream()
        .anyMatch(member -> member.upstream().labels().containsKey(Upstream.HOST_NAME));
  }

  @Override
  public void close() {
    backend.close();
    backend.pool().close();
  }
}

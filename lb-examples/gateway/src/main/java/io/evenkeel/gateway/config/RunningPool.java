package io.evenkeel.gateway.config;

import io.evenkeel.core.pool.PoolEvent;
import io.evenkeel.core.pool.PoolListener;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;

/** A pool and its backend, which follow one plan after another. */
public final class RunningPool implements AutoCloseable {
  private final EventLoopGroup group;
  private final Backend backend;
  private volatile PoolPlan plan;
  private DialerPlan dialing;

  /** Starts the probes and the warm connections. */
  public RunningPool(PoolPlan plan, EventLoopGroup group, PoolListener listener) {
    this.group = group;
    this.plan = plan;
    this.dialing = plan.dialing;
    this.backend = plan.backend(group).build(plan.pool(group).listener(listener).build());
    backend.pool().addListener(this::limitRemoval);
  }

  public Backend backend() {
    return backend;
  }

  public void follow(PoolPlan next) {
    plan = next;
    // The same dialer keeps the connections that it made.
    dialing = dialing.isSameAs(next.dialing) ? dialing : next.dialing;
    backend.reconfigure(next.backend(group).dialer(dialing.dialer));
    backend.pool().reconfigure(next.pool(group));
  }

  /** Stops new work on an upstream, and cuts what outlasts the pool's {@code drain-timeout}. */
  public void drain(Upstream upstream) {
    Duration timeout = plan.drainTimeout;
    if (timeout == null) {
      backend.pool().drain(upstream);
    } else {
      backend.pool().drain(upstream, timeout, group);
    }
  }

  private void limitRemoval(PoolEvent event) {
    Member member = event.member();
    if (event.previousState() != MemberState.ABSENT && member.state() == MemberState.ABSENT) {
      drain(member.upstream());
      if (member.state() != MemberState.ABSENT) {
        backend.pool().restore(member.upstream()); // it came back in between
      }
    }
  }

  @Override
  public void close() {
    backend.close();
    backend.pool().close();
  }
}

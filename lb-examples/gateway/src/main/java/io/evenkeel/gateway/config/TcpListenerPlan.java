package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.tcp.TcpProxy;
import java.util.List;
import java.util.Map;

/** A listener with {@code protocol: tcp}. */
final class TcpListenerPlan implements ListenerPlan {
  private static final String HTTP_ONLY = "applies only to an http listener";

  private final Bind bind;
  private final String pool;
  private final List<String> details;
  private final TcpProxy.Builder proxy = TcpProxy.builder();

  TcpListenerPlan(Section listener, Map<String, PoolPlan> pools) {
    bind = Bind.of(listener.required("bind"));
    listener.forbid(HTTP_ONLY, "routes", "trusted-proxies", "answer-half-closed");
    PoolPlan target = PoolPlan.named(listener.required("pool"), pools);
    pool = target.name();
    if (!target.strategy.suitsTcp) {
      throw listener
          .required("pool")
          .error("this pool hashes by a key that a tcp listener cannot see");
    }
    if (target.strategy.hashKey != null) {
      proxy.hashByClientAddress();
    }
    listener
        .section("timeouts", "request-head", "idle", "tunnel")
        .set("tunnel", Value::duration, proxy::tunnelTimeout)
        .forbid(HTTP_ONLY + "; 'tunnel' limits silence on a tcp one", "request-head", "idle");
    details = listener.describeExcept("bind", "protocol", "pool");
  }

  @Override
  public Bind bind() {
    return bind;
  }

  @Override
  public String summary() {
    return "tcp, to pool " + pool;
  }

  @Override
  public List<String> details() {
    return details;
  }

  @Override
  public Running start(Map<String, Backend> backends) {
    TcpProxy built = proxy.backend(requireNonNull(backends.get(pool))).build();
    return new Running(built.initializer(), built::shutdown);
  }
}

package io.evenkeel.grpc;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.UpstreamPool;
import io.grpc.LoadBalancer;
import io.grpc.LoadBalancerProvider;
import io.grpc.NameResolver.ConfigOrError;
import io.grpc.Status;
import java.util.Map;
import java.util.function.Function;

/**
 * The policy {@code evenkeel}, which gRPC finds by itself.
 *
 * <pre>{@code
 * Grpc.newChannelBuilder("dns:///orders:9000", credentials).defaultLoadBalancingPolicy("evenkeel").build();
 * }</pre>
 *
 * <p>To set a pool up in code, or to bind its meters, register another under a name of your own
 * with {@code LoadBalancerRegistry}. Thread-safe.
 */
public final class EvenkeelPolicy extends LoadBalancerProvider {
  private static final int USUAL_PRIORITY = 5;

  private final String name;
  private final Function<String, UpstreamPool> pools;

  /** For gRPC's service loader. */
  public EvenkeelPolicy() {
    this("evenkeel", authority -> UpstreamPool.builder(authority).build());
  }

  private EvenkeelPolicy(String name, Function<String, UpstreamPool> pools) {
    this.name = requireNonNull(name);
    this.pools = requireNonNull(pools);
  }

  /**
   * A policy whose pools the application makes.
   *
   * @param pools makes a new pool, without members, for a channel's authority. It is called each
   *     time that the channel leaves idleness, and the policy closes the pool.
   */
  public static EvenkeelPolicy named(String name, Function<String, UpstreamPool> pools) {
    return new EvenkeelPolicy(name, pools);
  }

  @Override
  public LoadBalancer newLoadBalancer(LoadBalancer.Helper helper) {
    return new PoolLoadBalancer(helper, pools.apply(helper.getAuthority()));
  }

  @Override
  public ConfigOrError parseLoadBalancingPolicyConfig(Map<String, ?> json) {
    try {
      return ConfigOrError.fromConfig(PolicyConfig.of(json));
    } catch (IllegalArgumentException wrong) {
      return ConfigOrError.fromError(
          Status.UNAVAILABLE.withDescription(name + ": " + wrong.getMessage()));
    }
  }

  @Override
  public String getPolicyName() {
    return name;
  }

  @Override
  public boolean isAvailable() {
    return true;
  }

  @Override
  public int getPriority() {
    return USUAL_PRIORITY;
  }
}

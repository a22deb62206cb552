package io.evenkeel.embedding.grpc;

import io.evenkeel.core.pool.UpstreamPool;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.LoadBalancer;
import io.grpc.LoadBalancerProvider;
import io.grpc.LoadBalancerRegistry;
import io.grpc.ManagedChannelBuilder;
import java.util.UUID;

/**
 * Offers one pool to gRPC as a load-balancing policy, until it is closed. The pool's members must
 * be IP addresses, as those of DNS discovery are.
 */
public final class PoolPolicy extends LoadBalancerProvider implements AutoCloseable {
  // gRPC finds a policy by its name, in a registry that the whole JVM shares.
  private final String name = "evenkeel_" + UUID.randomUUID();
  private final UpstreamPool pool;

  public PoolPolicy(UpstreamPool pool) {
    this.pool = pool;
    LoadBalancerRegistry.getDefaultRegistry().register(this);
  }

  /** A channel that leases each call from the pool. Servers and TLS see the authority. */
  public ManagedChannelBuilder<?> newChannel(String authority, ChannelCredentials credentials) {
    // gRPC insists on a target. This one needs no lookup, and is never dialled.
    return Grpc.newChannelBuilder("127.0.0.1", credentials)
        .overrideAuthority(authority)
        .defaultLoadBalancingPolicy(name)
        .intercept(new CallEnds());
  }

  @Override
  public LoadBalancer newLoadBalancer(LoadBalancer.Helper helper) {
    return new PoolLoadBalancer(helper, pool);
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
    return 5;
  }

  @Override
  public void close() {
    LoadBalancerRegistry.getDefaultRegistry().deregister(this);
  }
}

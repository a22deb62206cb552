package io.evenkeel.embedding.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.embedding.demo.GrpcStandIn;
import io.grpc.CallOptions;
import io.grpc.ConnectivityState;
import io.grpc.InsecureChannelCredentials;
import io.grpc.LoadBalancer;
import io.grpc.LoadBalancer.PickResult;
import io.grpc.LoadBalancer.PickSubchannelArgs;
import io.grpc.LoadBalancer.SubchannelPicker;
import io.grpc.LoadBalancerProvider;
import io.grpc.LoadBalancerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import io.grpc.util.ForwardingLoadBalancerHelper;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiscardedPickTest {
  @Test
  void itsLeaseEndsWithTheCall() throws Exception {
    try (var server = GrpcStandIn.named("a");
        var pool = UpstreamPool.builder("orders").upstreams(List.of(server.upstream)).build();
        var policy = new PoolPolicy(pool)) {
      LoadBalancerProvider wasteful = new PicksTwice(policy);
      LoadBalancerRegistry.getDefaultRegistry().register(wasteful);
      ManagedChannel channel =
          policy
              .newChannel("orders.test", InsecureChannelCredentials.create())
              .defaultLoadBalancingPolicy(wasteful.getPolicyName())
              .build();
      try {
        ClientCalls.blockingUnaryCall(channel, GrpcStandIn.ASK, CallOptions.DEFAULT, "");
        assertThat(pool.members().get(0).inFlight()).isZero();
      } finally {
        channel.shutdownNow();
        LoadBalancerRegistry.getDefaultRegistry().deregister(wasteful);
      }
    }
  }

  /** Throws every first pick away, as gRPC does with one whose connection has just gone. */
  private static final class PicksTwice extends LoadBalancerProvider {
    private final PoolPolicy policy;

    PicksTwice(PoolPolicy policy) {
      this.policy = policy;
    }

    @Override
    public LoadBalancer newLoadBalancer(LoadBalancer.Helper helper) {
      return policy.newLoadBalancer(
          new ForwardingLoadBalancerHelper() {
            @Override
            protected LoadBalancer.Helper delegate() {
              return helper;
            }

            @Override
            public void updateBalancingState(ConnectivityState state, SubchannelPicker picker) {
              helper.updateBalancingState(
                  state,
                  new SubchannelPicker() {
                    @Override
                    public PickResult pickSubchannel(PickSubchannelArgs call) {
                      picker.pickSubchannel(call);
                      return picker.pickSubchannel(call);
                    }
                  });
            }
          });
    }

    @Override
    public String getPolicyName() {
      return "picks_twice";
    }

    @Override
    public boolean isAvailable() {
      return true;
    }

    @Override
    public int getPriority() {
      return 5;
    }
  }
}

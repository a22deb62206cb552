package io.evenkeel.integrations;

import io.grpc.ConnectivityState;
import io.grpc.LoadBalancer;
import io.grpc.LoadBalancer.PickResult;
import io.grpc.LoadBalancer.PickSubchannelArgs;
import io.grpc.LoadBalancer.SubchannelPicker;
import io.grpc.LoadBalancerProvider;
import io.grpc.util.ForwardingLoadBalancerHelper;

/** Throws every first pick away, as gRPC does with one whose connection has just gone. */
final class PicksTwice extends LoadBalancerProvider {
  private final LoadBalancerProvider policy;

  PicksTwice(LoadBalancerProvider policy) {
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

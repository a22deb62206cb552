package io.evenkeel.embedding.grpc;

import static io.grpc.ConnectivityState.CONNECTING;
import static io.grpc.ConnectivityState.IDLE;
import static io.grpc.ConnectivityState.READY;
import static io.grpc.ConnectivityState.TRANSIENT_FAILURE;

import io.evenkeel.core.upstream.Upstream;
import io.grpc.ConnectivityState;
import io.grpc.EquivalentAddressGroup;
import io.grpc.LoadBalancer;
import io.grpc.LoadBalancer.CreateSubchannelArgs;
import io.grpc.LoadBalancer.Subchannel;

/** Keeps one member connected. Used only in the channel's synchronization context. */
final class Link {
  final Subchannel subchannel;
  ConnectivityState state = CONNECTING;

  Link(LoadBalancer.Helper helper, Upstream upstream, Runnable onChange) {
    var address = new EquivalentAddressGroup(upstream.address());
    subchannel =
        helper.createSubchannel(CreateSubchannelArgs.newBuilder().setAddresses(address).build());
    subchannel.start(
        change -> {
          if (change.getState() == IDLE) {
            subchannel.requestConnection();
          }
          // A failed link stays failed while it tries again, or calls would wait for it each time.
          if (state != TRANSIENT_FAILURE || change.getState() == READY) {
            state = change.getState() == IDLE ? CONNECTING : change.getState();
            onChange.run();
          }
        });
    subchannel.requestConnection();
  }
}

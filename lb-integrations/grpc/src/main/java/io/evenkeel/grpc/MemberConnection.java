package io.evenkeel.grpc;

import static io.grpc.ConnectivityState.CONNECTING;
import static io.grpc.ConnectivityState.IDLE;
import static io.grpc.ConnectivityState.READY;
import static io.grpc.ConnectivityState.TRANSIENT_FAILURE;

import io.grpc.ConnectivityState;
import io.grpc.ConnectivityStateInfo;
import io.grpc.EquivalentAddressGroup;
import io.grpc.LoadBalancer;
import io.grpc.LoadBalancer.CreateSubchannelArgs;
import io.grpc.LoadBalancer.Subchannel;
import io.grpc.Status;

/** Keeps one member connected. Used only in the channel's synchronization context. */
final class MemberConnection {
  final Subchannel subchannel;
  ConnectivityState state = CONNECTING;
  Status lastFailure = Status.OK;

  private final LoadBalancer.Helper helper;
  private final Runnable onChange;

  MemberConnection(
      LoadBalancer.Helper helper, EquivalentAddressGroup addresses, Runnable onChange) {
    this.helper = helper;
    this.onChange = onChange;
    subchannel =
        helper.createSubchannel(CreateSubchannelArgs.newBuilder().setAddresses(addresses).build());
    subchannel.start(this::follow);
    subchannel.requestConnection();
  }

  private void follow(ConnectivityStateInfo change) {
    ConnectivityState next = change.getState();
    if (next == ConnectivityState.SHUTDOWN) {
      return;
    }
    if (next == IDLE || next == TRANSIENT_FAILURE) {
      helper.refreshNameResolution(); // the server may have moved
    }
    if (next == IDLE) {
      subchannel.requestConnection();
    }
    lastFailure = next == TRANSIENT_FAILURE ? change.getStatus() : lastFailure;
    // A failed member stays failed while it tries again, or calls would wait for it each time.
    if (state != TRANSIENT_FAILURE || next == READY) {
      state = next == IDLE ? CONNECTING : next;
      onChange.run();
    }
  }
}

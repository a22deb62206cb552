package io.evenkeel.grpc;

import static io.grpc.ConnectivityState.CONNECTING;
import static io.grpc.ConnectivityState.READY;
import static io.grpc.ConnectivityState.TRANSIENT_FAILURE;

import io.evenkeel.core.call.Reservation;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.grpc.ConnectivityState;
import io.grpc.LoadBalancer.PickResult;
import io.grpc.LoadBalancer.PickSubchannelArgs;
import io.grpc.LoadBalancer.Subchannel;
import io.grpc.LoadBalancer.SubchannelPicker;
import io.grpc.Status;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;

/** Chooses among the members that were connected when it was made. Any thread may call it. */
final class LeasePicker extends SubchannelPicker {
  final ConnectivityState state;

  private final UpstreamPool pool;
  private final ScheduledExecutorService scheduler;
  private final Map<Upstream, Subchannel> connected = new HashMap<>();
  private final LeaseRequest connectedOnly;
  private final Status lastFailure;
  private final boolean anyConnecting;

  LeasePicker(
      UpstreamPool pool,
      Map<Upstream, MemberConnection> connections,
      ScheduledExecutorService scheduler) {
    this.pool = pool;
    this.scheduler = scheduler;
    LeaseRequest request = LeaseRequest.any();
    Status failure = Status.UNAVAILABLE;
    for (Map.Entry<Upstream, MemberConnection> member : connections.entrySet()) {
      MemberConnection connection = member.getValue();
      if (connection.state == READY) {
        connected.put(member.getKey(), connection.subchannel);
      } else {
        request = request.avoiding(member.getKey());
        failure = connection.state == TRANSIENT_FAILURE ? connection.lastFailure : failure;
      }
    }
    connectedOnly = request;
    lastFailure = failure;
    anyConnecting = connections.values().stream().anyMatch(it -> it.state == CONNECTING);
    state = !connected.isEmpty() ? READY : anyConnecting ? CONNECTING : TRANSIENT_FAILURE;
  }

  @Override
  public PickResult pickSubchannel(PickSubchannelArgs call) {
    Lease lease = state == READY ? pool.tryAcquire(connectedOnly).orElse(null) : null;
    if (lease == null) {
      return withoutLease();
    }
    Subchannel subchannel = connected.get(lease.upstream());
    if (subchannel == null) {
      // The member has only just joined, so a new picker is on its way.
      lease.close();
      return PickResult.withNoResult();
    }
    // gRPC drops a pick without a word if its connection has just gone.
    return PickResult.withSubchannel(
        subchannel, LeaseTracer.factory(Reservation.of(pool, lease, scheduler)));
  }

  private PickResult withoutLease() {
    if (anyConnecting) {
      return PickResult.withNoResult();
    }
    if (state != READY) {
      return PickResult.withError(
          lastFailure.augmentDescription("no server of " + pool.name() + " can be reached"));
    }
    // A drop fails wait-for-ready calls too, and is not retried. Both would only add to an
    // overload.
    return PickResult.withDrop(
        Status.UNAVAILABLE.withDescription(
            "every server of " + pool.name() + " is busy or unhealthy"));
  }
}

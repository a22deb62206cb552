package io.evenkeel.embedding.grpc;

import static io.grpc.ConnectivityState.CONNECTING;
import static io.grpc.ConnectivityState.READY;
import static io.grpc.ConnectivityState.TRANSIENT_FAILURE;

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

/** Leases one of the members that were connected when it was made. Any thread may call it. */
final class LeasePicker extends SubchannelPicker {
  final ConnectivityState state;
  private final UpstreamPool pool;
  private final Map<Upstream, Subchannel> connected = new HashMap<>();
  private final LeaseRequest connectedOnly;
  private final PickResult otherwise;

  LeasePicker(UpstreamPool pool, Map<Upstream, Link> links) {
    this.pool = pool;
    LeaseRequest request = LeaseRequest.any();
    boolean starting = !pool.ready().toCompletableFuture().isDone();
    for (Map.Entry<Upstream, Link> link : links.entrySet()) {
      starting |= link.getValue().state == CONNECTING;
      if (link.getValue().state == READY) {
        connected.put(link.getKey(), link.getValue().subchannel);
      } else {
        request = request.avoiding(link.getKey());
      }
    }
    connectedOnly = request;
    state = !connected.isEmpty() ? READY : starting ? CONNECTING : TRANSIENT_FAILURE;
    Status none = Status.UNAVAILABLE.withDescription("no upstream is available in " + pool.name());
    // A drop fails wait-for-ready calls too: no event would wake them when a full member has room.
    PickResult refusal = state == READY ? PickResult.withDrop(none) : PickResult.withError(none);
    otherwise = starting ? PickResult.withNoResult() : refusal;
  }

  @Override
  public PickResult pickSubchannel(PickSubchannelArgs call) {
    Lease lease = pool.tryAcquire(connectedOnly).orElse(null);
    if (lease == null) {
      return otherwise;
    }
    Subchannel subchannel = connected.get(lease.upstream());
    if (subchannel == null) {
      // The member has only just joined, so a new picker is on its way.
      lease.close();
      return PickResult.withNoResult();
    }
    call.getCallOptions().getOption(CallEnds.END).thenRun(lease::close);
    return PickResult.withSubchannel(subchannel, new LeaseTracer(lease));
  }
}

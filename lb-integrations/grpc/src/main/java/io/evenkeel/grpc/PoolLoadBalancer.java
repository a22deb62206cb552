package io.evenkeel.grpc;

import static io.grpc.ConnectivityState.TRANSIENT_FAILURE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.grpc.EquivalentAddressGroup;
import io.grpc.LoadBalancer;
import io.grpc.Status;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Gives a pool the addresses that the name resolver finds, and keeps a connection to each. Its
 * state belongs to the channel's synchronization context.
 */
final class PoolLoadBalancer extends LoadBalancer {
  private final Helper helper;
  private final UpstreamPool pool;
  private final UpstreamPool.Builder asMade;

  private Map<Upstream, MemberConnection> connections = new HashMap<>();
  private PolicyConfig config = PolicyConfig.EMPTY;
  private boolean stopped;

  PoolLoadBalancer(Helper helper, UpstreamPool pool) {
    this.helper = helper;
    this.pool = pool;
    this.asMade = pool.toBuilder();
    pool.addListener(event -> publishSoon());
  }

  @Override
  public Status acceptResolvedAddresses(ResolvedAddresses resolved) {
    if (resolved.getAddresses().isEmpty()) {
      Status none =
          Status.UNAVAILABLE.withDescription(
              "the name resolver found no address for " + pool.name());
      handleNameResolutionError(none);
      return none;
    }
    configure(
        resolved.getLoadBalancingPolicyConfig() instanceof PolicyConfig given
            ? given
            : PolicyConfig.EMPTY);
    Map<Upstream, MemberConnection> former = connections;
    connections = new LinkedHashMap<>();
    for (EquivalentAddressGroup group : resolved.getAddresses()) {
      Upstream upstream = upstreamOf(group);
      MemberConnection kept = former.remove(upstream);
      if (kept != null) {
        kept.subchannel.updateAddresses(List.of(group));
        connections.put(upstream, kept);
      } else if (!connections.containsKey(upstream)) {
        connections.put(upstream, new MemberConnection(helper, group, this::publish));
      }
    }
    pool.update(connections.keySet());
    publish();
    former.values().forEach(gone -> gone.subchannel.shutdown());
    return Status.OK;
  }

  private void configure(PolicyConfig next) {
    if (!next.equals(config)) {
      config = next;
      // A setting that the new config leaves out returns to what it was at first.
      pool.reconfigure(asMade);
      pool.reconfigure(next.applyTo(pool.toBuilder()));
    }
  }

  /** The pool only needs a name for each member, so one that has no IP address gets one made up. */
  private static Upstream upstreamOf(EquivalentAddressGroup group) {
    if (group.getAddresses().get(0) instanceof InetSocketAddress inet && !inet.isUnresolved()) {
      return Upstream.of(inet.getAddress().getHostAddress(), inet.getPort());
    }
    return Upstream.of(
        "member-" + UUID.nameUUIDFromBytes(group.getAddresses().toString().getBytes(UTF_8)), 1);
  }

  /** A failed lookup empties no pool. */
  @Override
  public void handleNameResolutionError(Status failure) {
    if (connections.isEmpty()) {
      helper.updateBalancingState(
          TRANSIENT_FAILURE, new FixedResultPicker(PickResult.withError(failure)));
    }
  }

  /** A new picker wakes the calls that wait for a member. */
  private void publishSoon() {
    helper.getSynchronizationContext().execute(this::publish);
  }

  private void publish() {
    if (!stopped && !connections.isEmpty()) {
      LeasePicker picker = new LeasePicker(pool, connections, helper.getScheduledExecutorService());
      helper.updateBalancingState(picker.state, picker);
    }
  }

  @Override
  public void shutdown() {
    stopped = true;
    connections.values().forEach(connection -> connection.subchannel.shutdown());
    pool.close();
  }
}

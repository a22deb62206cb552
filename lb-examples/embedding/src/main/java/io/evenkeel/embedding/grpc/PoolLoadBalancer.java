package io.evenkeel.embedding.grpc;

import io.evenkeel.core.pool.PoolListener;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Upstream;
import io.grpc.LoadBalancer;
import io.grpc.Status;
import java.util.HashMap;
import java.util.Map;

/** Keeps a link to each member. Its state belongs to the channel's synchronization context. */
final class PoolLoadBalancer extends LoadBalancer {
  private final Helper helper;
  private final UpstreamPool pool;
  private final PoolListener listener = event -> refreshSoon();
  private Map<Upstream, Link> links = new HashMap<>();
  private boolean stopped;

  PoolLoadBalancer(Helper helper, UpstreamPool pool) {
    this.helper = helper;
    this.pool = pool;
    pool.addListener(listener);
    pool.ready().thenRun(this::refreshSoon);
  }

  @Override
  public Status acceptResolvedAddresses(ResolvedAddresses ignored) {
    refreshSoon();
    return Status.OK;
  }

  @Override
  public void handleNameResolutionError(Status ignored) {
    refreshSoon();
  }

  private void refreshSoon() {
    helper.getSynchronizationContext().execute(this::refresh);
  }

  private void refresh() {
    if (stopped) {
      return;
    }
    Map<Upstream, Link> former = links;
    links = new HashMap<>();
    for (Member member : pool.members()) {
      Link kept = former.remove(member.upstream());
      links.put(
          member.upstream(),
          kept != null ? kept : new Link(helper, member.upstream(), this::refresh));
    }
    former.values().forEach(link -> link.subchannel.shutdown());
    LeasePicker picker = new LeasePicker(pool, links);
    helper.updateBalancingState(picker.state, picker);
  }

  @Override
  public void shutdown() {
    stopped = true;
    pool.removeListener(listener);
    links.values().forEach(link -> link.subchannel.shutdown());
  }
}

package io.evenkeel.core.metrics.internal;

import io.evenkeel.core.pool.PoolEvent;
import io.evenkeel.core.pool.PoolListener;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Keeps one set of meters for each current member of a pool. Thread-safe. */
public final class UpstreamMeters implements PoolListener {
  private record Entry(Member member, Meters meters) {}

  private final UpstreamPool pool;
  private final MeterRegistry registry;
  private final Class<?> binder;
  private final BiConsumer<Member, Meters> define;
  private final Map<Upstream, Entry> entries = new HashMap<>();
  private boolean stopped;

  public UpstreamMeters(
      UpstreamPool pool,
      MeterRegistry registry,
      Class<?> binder,
      BiConsumer<Member, Meters> define) {
    this.pool = pool;
    this.registry = registry;
    this.binder = binder;
    this.define = define;
  }

  public void start() {
    pool.addListener(this);
    pool.members().forEach(this::syncMeters);
  }

  @Override
  public void onChange(PoolEvent event) {
    syncMeters(event.member());
  }

  /**
   * Adds or removes the member's meters. It reads the member's current state, not an event's,
   * because events race with the listing in {@link #start()}.
   */
  @SuppressWarnings("ReferenceEquality") // an upstream that returns may be a new member
  private synchronized void syncMeters(Member member) {
    Upstream upstream = member.upstream();
    Entry known = entries.get(upstream);
    boolean present = member.state() != MemberState.ABSENT;
    boolean registered = known != null && known.member == member;
    if (stopped || present == registered) {
      return;
    }
    if (known != null) {
      known.meters.remove();
      entries.remove(upstream);
    }
    if (present) {
      Tags tags = Tags.of("pool", pool.name(), "upstream", upstream.authority());
      Meters meters =
          Meters.bind(registry, binder, "upstream", tags, it -> define.accept(member, it));
      entries.put(upstream, new Entry(member, meters));
    }
  }

  public void stop() {
    pool.removeListener(this);
    synchronized (this) {
      stopped = true;
      entries.values().forEach(entry -> entry.meters.remove());
      entries.clear();
    }
  }
}

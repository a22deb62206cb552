package io.evenkeel.gateway.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.gateway.admin.Drain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out what the operator asks of single upstreams, and remembers it. Thread-safe. */
final class Drains {
  private static final Logger LOG = LoggerFactory.getLogger(Drains.class);
  private static final int DISCOVERY_SECONDS = 3;

  private final Function<String, Optional<UpstreamPool>> pools;

  /** By pool and address. */
  private final Map<List<String>, Drain> inForce = new ConcurrentHashMap<>();

  Drains(Function<String, Optional<UpstreamPool>> pools) {
    this.pools = pools;
  }

  /** Returns false if there is no such upstream. */
  boolean apply(Drain drain) {
    UpstreamPool pool = pools.apply(drain.pool()).orElse(null);
    Upstream upstream = find(drain).map(Member::upstream).orElse(null);
    if (pool == null || upstream == null) {
      return false;
    }
    switch (drain.mode()) {
      case RESTORED -> pool.restore(upstream);
      case DRAINED -> pool.drain(upstream);
      case SESSIONS_ONLY -> pool.drainKeepingSessions(upstream);
    }
    List<String> name = List.of(drain.pool(), drain.address());
    if (drain.mode() == Drain.Mode.RESTORED) {
      inForce.remove(name);
      return true;
    }
    Drain before = inForce.put(name, drain);
    // Its state stays the same, so the pool logs nothing.
    if (before != null && before.mode() != drain.mode()) {
      LOG.info(
          "Pool {}: {} {} its sessions",
          drain.pool(),
          upstream,
          drain.mode() == Drain.Mode.DRAINED ? "no longer keeps" : "keeps");
    }
    return true;
  }

  /** Blocks for a moment while discovery may yet name an upstream that is missing. */
  void applyOnceKnown(List<Drain> drains, Future<?> discovered) {
    long deadline = System.nanoTime() + SECONDS.toNanos(DISCOVERY_SECONDS);
    List<Drain> waiting = new ArrayList<>(drains);
    waiting.removeIf(this::apply);
    for (boolean lastTry = false; !waiting.isEmpty() && !lastTry; waiting.removeIf(this::apply)) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(20));
      lastTry = discovered.isDone() || System.nanoTime() - deadline > 0;
    }
  }

  /** An upstream that left and came back is no longer drained. */
  List<Drain> list() {
    inForce
        .values()
        .removeIf(
            drain ->
                find(drain).filter(member -> member.state() == MemberState.DRAINING).isEmpty());
    return List.copyOf(inForce.values());
  }

  private Optional<Member> find(Drain drain) {
    return pools.apply(drain.pool()).stream()
        .flatMap(pool -> pool.members().stream())
        .filter(member -> member.upstream().authority().equals(drain.address()))
        .findAny();
  }
}

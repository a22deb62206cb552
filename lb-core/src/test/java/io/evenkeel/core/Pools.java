package io.evenkeel.core;

import static java.util.stream.Collectors.toMap;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Helpers that the pool tests share. The upstream named "a" has the address a:80. */
public final class Pools {
  private Pools() {}

  public static Upstream up(String name) {
    return Upstream.of(name, 80);
  }

  /** Parses a list such as "a b=3 c", in which b has weight 3. */
  public static List<Upstream> ups(String names) {
    return Arrays.stream(names.split(" "))
        .filter(name -> !name.isEmpty())
        .map(name -> name.split("=", -1))
        .map(parts -> up(parts[0]).withWeight(parts.length > 1 ? Integer.parseInt(parts[1]) : 1))
        .toList();
  }

  public static UpstreamPool.Builder pool(VirtualTime time, String names) {
    return UpstreamPool.builder("test")
        .upstreams(ups(names))
        .clock(time::nanoTime)
        .scheduler(time)
        .random(new SplittableRandom(1));
  }

  public static String name(Upstream upstream) {
    return upstream.authority().replace(":80", "");
  }

  public static String name(Lease lease) {
    return name(lease.upstream());
  }

  public static Member member(UpstreamPool pool, String name) {
    return pool.members().stream()
        .filter(it -> it.upstream().equals(up(name)))
        .findAny()
        .orElseThrow();
  }

  /** Acquires a lease on the named member, by avoiding all others. */
  public static Lease leaseOn(UpstreamPool pool, String name) {
    LeaseRequest request = LeaseRequest.any();
    for (Member member : pool.members()) {
      request = member.upstream().equals(up(name)) ? request : request.avoiding(member.upstream());
    }
    return pool.tryAcquire(request).orElseThrow();
  }

  /**
   * Returns the names of the members that get these requests. Each request is cancelled before the
   * next, so no load builds up.
   */
  public static List<String> sequence(UpstreamPool pool, int count) {
    List<String> names = new ArrayList<>();
    for (int request = 0; request < count; request++) {
      try (Lease lease = pool.tryAcquire().orElseThrow()) {
        names.add(name(lease));
      }
    }
    return names;
  }

  public static Map<String, Integer> tally(List<String> names) {
    return names.stream().collect(toMap(name -> name, name -> 1, Integer::sum, TreeMap::new));
  }

  public static Map<String, Integer> tally(UpstreamPool pool, int count) {
    return tally(sequence(pool, count));
  }

  public static List<Lease> hold(UpstreamPool pool, int count) {
    return Stream.generate(() -> pool.tryAcquire().orElseThrow()).limit(count).toList();
  }

  public static void end(UpstreamPool pool, String name, Outcome outcome, int times) {
    for (int time = 0; time < times; time++) {
      leaseOn(pool, name).complete(outcome);
    }
  }
}

package io.evenkeel.benchmarks.pool;

import io.evenkeel.core.upstream.Upstream;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The least that a shared pick can cost: it knows neither load nor health. */
@State(Scope.Benchmark)
public class FloorBenchmark {
  private final Upstream[] upstreams = Fleet.upstreams(0, 100).toArray(Upstream[]::new);
  private final AtomicInteger turn = new AtomicInteger();

  @Benchmark
  public Upstream roundRobin() {
    return upstreams[Math.floorMod(turn.getAndIncrement(), upstreams.length)];
  }
}

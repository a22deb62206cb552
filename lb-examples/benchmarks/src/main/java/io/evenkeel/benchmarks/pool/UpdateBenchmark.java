package io.evenkeel.benchmarks.pool;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Replaces the whole set with one in which a tenth of the members are new. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class UpdateBenchmark {
  private static final LeaseRequest KEYED = LeaseRequest.any().withHashKey("user");

  @Param public Strategy strategy;

  @Param({"100", "1000", "10000"})
  public int members;

  private UpstreamPool pool;
  private List<Upstream> current;
  private List<Upstream> next;

  @Setup
  public void open() {
    current = Fleet.upstreams(0, members);
    next = Fleet.upstreams(members / 10, members);
    pool = Fleet.pool(strategy, current);
  }

  @Benchmark
  public void update() {
    List<Upstream> previous = current;
    current = next;
    next = previous;
    pool.update(current);
    // Counts whatever work a strategy puts off until its first pick.
    pool.tryAcquire(KEYED).orElseThrow().close();
  }

  @TearDown
  public void close() {
    pool.close();
  }
}

package io.evenkeel.benchmarks.pool;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Acquires a lease and completes it, on a pool that all threads share. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class LeaseBenchmark {
  @Param public Strategy strategy;

  @Param({"3", "100", "10000"})
  public int members;

  @Param({"false", "true"})
  public boolean mostlyDown;

  private UpstreamPool pool;
  private boolean keyed;

  @Setup
  public void open() {
    List<Upstream> upstreams = Fleet.upstreams(0, members);
    pool = Fleet.pool(strategy, upstreams);
    keyed = strategy.usesKeys();
    for (int i = 0; i < members; i++) {
      if (mostlyDown && i % 10 != 0) {
        // Unlike ejection or failed probes, draining lasts and leaves no timer running.
        pool.drain(upstreams.get(i));
      }
    }
  }

  /** Returns the lease so that it escapes, as a host's does, and is really allocated. */
  @Benchmark
  public Lease acquireAndComplete(Requests requests) {
    Lease lease = pool.tryAcquire(keyed ? requests.nextKeyed() : LeaseRequest.any()).orElseThrow();
    lease.complete(Outcome.SUCCESS);
    return lease;
  }

  @TearDown
  public void close() {
    pool.close();
  }
}

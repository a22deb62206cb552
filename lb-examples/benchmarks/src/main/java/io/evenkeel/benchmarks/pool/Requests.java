package io.evenkeel.benchmarks.pool;

import io.evenkeel.core.pool.LeaseRequest;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One thread's requests, made beforehand so that their cost is not charged to the pool. */
@State(Scope.Thread)
public class Requests {
  private static final int KEYS = 1 << 14;

  private final LeaseRequest[] keyed = new LeaseRequest[KEYS];
  private int turn;

  public Requests() {
    Arrays.setAll(keyed, i -> LeaseRequest.any().withHashKey("user-" + i));
  }

  LeaseRequest nextKeyed() {
    return keyed[turn++ & (KEYS - 1)];
  }
}

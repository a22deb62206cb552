package io.evenkeel.benchmarks.soak.traffic;

import java.io.IOException;

/** One way to reach the origins through the gateway. */
interface Client {
  String name();

  /** Whether bytes pass through untouched. */
  boolean isRelayed();

  Verdict run(Errand errand) throws IOException, InterruptedException;
}

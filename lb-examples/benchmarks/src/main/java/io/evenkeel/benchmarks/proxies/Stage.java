package io.evenkeel.benchmarks.proxies;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The origins of one workload, and the proxies that have been started before them. */
final class Stage implements AutoCloseable {
  private final Rig rig;
  private final Workload workload;
  private final Origins origins;
  private final List<RunningProxy> proxies = new ArrayList<>();

  private Stage(Rig rig, Workload workload, Origins origins) {
    this.rig = rig;
    this.workload = workload;
    this.origins = origins;
  }

  static Stage open(Rig rig, Workload workload) throws IOException, InterruptedException {
    workload.load().prepare(rig.sandbox());
    return new Stage(rig, workload, Origins.start(rig, workload));
  }

  RunningProxy start(Contender contender) throws IOException, InterruptedException {
    RunningProxy proxy = RunningProxy.start(rig, workload, contender, origins);
    proxies.add(proxy);
    return proxy;
  }

  /** Ends the processes, and voids the run if an origin has died. */
  @Override
  public void close() throws IOException {
    proxies.forEach(proxy -> proxy.process().close());
    try (origins) {
      origins.requireAlive();
    }
  }
}

package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.gateway.SpringApplication;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.util.List;

/** Spring Cloud Gateway with its own balancer, which takes the origins in turn. */
record SpringGateway(SpringApplication application, int warmUpSeconds) implements Contender {
  static final String NAME = "spring";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String version(Sandbox sandbox) {
    return application.version();
  }

  @Override
  public Child start(Rig rig, Workload workload, String address, List<String> origins)
      throws IOException, InterruptedException {
    return rig.startMeasured(
        NAME, application.command(List.of("-Dreactor.netty.ioWorkerCount=1"), address, origins));
  }
}

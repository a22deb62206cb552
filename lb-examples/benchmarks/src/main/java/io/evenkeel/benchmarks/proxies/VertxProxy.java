package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Jdk;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.vertx.VertxServer;
import io.vertx.core.internal.VertxInternal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Vert.x's HTTP proxy, on the same JVM as the gateway and with as long a warm-up. */
record VertxProxy(int warmUpSeconds) implements Contender {
  static final String NAME = "vertx";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String version(Sandbox sandbox) {
    return VertxInternal.version();
  }

  @Override
  public Child start(Rig rig, Workload workload, String address, List<String> origins)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(address));
    arguments.addAll(origins);
    return rig.startMeasured(NAME, Jdk.command(List.of(), VertxServer.class, arguments));
  }
}

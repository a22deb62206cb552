package io.evenkeel.benchmarks.soak;

import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Jdk;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.soak.origin.OriginServer;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** An origin that can be killed and started again at the same address. */
final class OriginProcess {
  private final Sandbox sandbox;
  private final String address;
  private final List<Child> lives = new ArrayList<>();

  OriginProcess(Sandbox sandbox, String address) {
    this.sandbox = sandbox;
    this.address = address;
  }

  void start() throws IOException, InterruptedException {
    URI health = URI.create("http://" + address + OriginServer.HEALTH_PATH);
    List<String> command =
        Jdk.command(
            List.of("-Xmx64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
            OriginServer.class,
            List.of(Integer.toString(health.getPort())));
    lives.add(sandbox.start("origin", command));
    process().awaitAnswer(health);
  }

  String address() {
    return address;
  }

  Child process() {
    return lives.get(lives.size() - 1);
  }

  List<String> complaints() throws IOException {
    List<String> complaints = new ArrayList<>();
    for (Child life : lives) {
      life.output()
          .lines()
          .filter(line -> line.startsWith(OriginServer.COMPLAINT))
          .forEach(complaints::add);
    }
    return complaints;
  }
}

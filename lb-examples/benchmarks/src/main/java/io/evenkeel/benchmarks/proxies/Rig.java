package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Cores;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Certificate;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The parts of the machine that a run shares out. */
record Rig(Sandbox sandbox, Cores cores, Loopback loopback, Optional<Certificate> tls) {
  /** There is one whenever a planned workload uses TLS. */
  Certificate certificate() {
    return tls.orElseThrow();
  }

  Child startMeasured(String name, List<String> command) throws IOException, InterruptedException {
    return sandbox.start(name, Cores.pin(cores.measured(), command));
  }

  Child startOnLoadCore(String name, List<String> command)
      throws IOException, InterruptedException {
    return sandbox.start(name, Cores.pin(cores.load(), command));
  }
}

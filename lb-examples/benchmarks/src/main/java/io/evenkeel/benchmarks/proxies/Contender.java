package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.util.List;

/** A proxy to measure. Each runs one thread and logs no requests. */
interface Contender {
  /** Its name on the command line and in the table. */
  String name();

  /** The name under which workloads list it. Variants of one proxy share it. */
  default String kind() {
    return name();
  }

  /** The installed programs that it needs. */
  default List<Program> programs() {
    return List.of();
  }

  String version(Sandbox sandbox) throws IOException, InterruptedException;

  /** Starts it on the measured core, listening on the address, before the origins. */
  Child start(Rig rig, Workload workload, String address, List<String> origins)
      throws IOException, InterruptedException;

  /** How many seconds of load it gets before it is measured. */
  default int warmUpSeconds() {
    return 1;
  }
}

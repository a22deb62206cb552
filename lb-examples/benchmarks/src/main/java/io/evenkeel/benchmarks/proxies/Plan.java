package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.tls.Tls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Which proxies run on which workloads. */
record Plan(Map<Workload, List<Contender>> contendersByWorkload) {
  /**
   * An empty list of names means all. A workload that none of the named proxies takes is left out,
   * unless it was itself named.
   *
   * @throws IllegalArgumentException if the names are unknown or do not go together
   */
  static Plan of(List<String> workloadNames, List<String> proxyNames, List<Contender> known) {
    List<Contender> chosen = select("proxy", proxyNames, known, Contender::kind);
    Map<Workload, List<Contender>> plan = new LinkedHashMap<>();
    for (Workload workload : select("workload", workloadNames, Workload.ALL, Workload::name)) {
      List<Contender> contenders =
          chosen.stream().filter(proxy -> workload.proxies().contains(proxy.kind())).toList();
      if (!contenders.isEmpty()) {
        plan.put(workload, contenders);
      } else if (!workloadNames.isEmpty()) {
        throw new IllegalArgumentException(
            "Workload '%s' runs only on: %s"
                .formatted(workload.name(), String.join(", ", workload.proxies())));
      }
    }
    return new Plan(plan);
  }

  List<Contender> contenders() {
    return contendersByWorkload.values().stream().flatMap(List::stream).distinct().toList();
  }

  List<LoadGenerator> loadGenerators() {
    return contendersByWorkload.keySet().stream().map(Workload::load).distinct().toList();
  }

  boolean usesTls() {
    return contendersByWorkload.keySet().stream().anyMatch(Workload::usesTls);
  }

  List<Program> programs() {
    List<Program> programs = new ArrayList<>(List.of(Nginx.PROGRAM));
    contenders().forEach(contender -> programs.addAll(contender.programs()));
    loadGenerators().forEach(load -> programs.add(load.program()));
    if (contendersByWorkload.keySet().stream().anyMatch(Workload::isGrpc)) {
      programs.add(Origins.NGHTTPD);
    }
    if (usesTls()) {
      programs.add(Tls.OPENSSL);
    }
    return programs;
  }

  private static <T> List<T> select(
      String kind, List<String> names, List<T> known, Function<T, String> nameOf) {
    List<String> knownNames = known.stream().map(nameOf).distinct().toList();
    for (String name : names) {
      if (!knownNames.contains(name)) {
        throw new IllegalArgumentException(
            "Unknown %s '%s'. Choose from: %s"
                .formatted(kind, name, String.join(", ", knownNames)));
      }
    }
    return known.stream()
        .filter(item -> names.isEmpty() || names.contains(nameOf.apply(item)))
        .toList();
  }
}

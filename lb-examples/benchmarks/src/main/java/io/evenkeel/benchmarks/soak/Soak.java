package io.evenkeel.benchmarks.soak;

import static java.util.stream.Collectors.joining;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.soak.traffic.Traffic;
import io.evenkeel.benchmarks.tls.Certificate;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One run, from starting the processes to the list of what went wrong. */
final class Soak {
  private static final int ROUNDS = 5;
  private static final int ORIGINS = 3;

  private final List<OriginProcess> origins = new ArrayList<>();
  private final GatewayFile file;
  private final SoakedGateway gateway;
  private final FootprintMeter meter;

  Soak(Sandbox sandbox, GatewayJar jar) throws IOException, InterruptedException {
    Loopback loopback = new Loopback();
    for (int index = 0; index < ORIGINS; index++) {
      origins.add(new OriginProcess(sandbox, loopback.freeAddress()));
      origins.get(index).start();
    }
    Certificate certificate = Certificate.create(sandbox);
    file =
        new GatewayFile(
            loopback.freeAddress(),
            loopback.freeAddress(),
            loopback.freeAddress(),
            loopback.freeAddress(),
            certificate,
            origins.stream().map(OriginProcess::address).toList());
    gateway = new SoakedGateway(sandbox, jar, file);
    meter = new FootprintMeter(sandbox, gateway);
  }

  /** Prints the figures as they come, and returns the problems. */
  List<String> run(Duration duration, PrintWriter out) throws IOException, InterruptedException {
    List<String> problems = new ArrayList<>();
    Faults faults = new Faults(gateway, origins);
    List<Footprint> footprints = new ArrayList<>(List.of(meter.now()));
    Footprint fresh = footprints.get(0);
    out.printf("%s%n%s%n", Footprint.HEADING, fresh.row(0));
    try (Traffic traffic =
        new Traffic(
            file.http1(), file.http2(), file.certificate().trustingContext(), file.relay())) {
      for (int round = 1; round <= ROUNDS; round++) {
        CompletableFuture<Void> users = traffic.runFor(duration.dividedBy(ROUNDS));
        while (!users.isDone()) {
          faults.strike();
        }
        users.join();
        Footprint rested = meter.atRest(fresh);
        footprints.add(rested);
        problems.addAll(rested.leftovers(fresh));
        out.println(rested.row(round));
      }
      out.printf("%n%s%n", traffic.table());
      problems.addAll(traffic.problems());
    }
    problems.addAll(meter.now().growthSince(footprints.get(1)));
    List<String> complaints = new ArrayList<>();
    for (OriginProcess origin : origins) {
      complaints.addAll(origin.complaints());
    }
    List<String> leaks = gateway.logLines("LEAK:");
    out.printf(
        "%s; %d wrong requests at the origins; %d leak reports.%n",
        faults.summary(), complaints.size(), leaks.size());
    problems.addAll(complaints);
    if (!leaks.isEmpty()) {
      String log = gateway.process().output();
      problems.add(log.substring(log.indexOf("LEAK:")).lines().limit(60).collect(joining("\n")));
    }
    return problems;
  }
}

package io.evenkeel.benchmarks.overload;

import static java.time.Duration.ofSeconds;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import io.evenkeel.benchmarks.machine.Hardware;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The {@code overload} subcommand. It exits with 1 if the gateway misses the target. */
@Command(
    name = "overload",
    description = "Measures the gateway's useful throughput at three times its origins' capacity.",
    sortOptions = false)
public final class OverloadCommand implements Callable<Integer> {
  private static final int SLOTS = 2 * WaitingOrigin.WORKERS;
  private static final int CAPACITY = (int) (SLOTS * 1000 / WaitingOrigin.SERVICE_TIME.toMillis());
  private static final int QUEUE = 2 * SLOTS;
  private static final double TARGET = 0.9;
  private static final Duration WARM_UP = ofSeconds(10);
  private static final Duration MEASURED = ofSeconds(15);
  private static final String CONFIGURATION =
      """
      listeners: [{bind: "%s", pool: origins}]
      pools:
        origins:
          upstreams: ["%s", "%s"]
          max-in-flight: %d
          queue: {size: %d, timeout: 500ms}
      """;

  @Mixin GatewayJar jar = new GatewayJar();

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec spec;

  OverloadCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    PrintWriter out = spec.commandLine().getOut();
    try (WaitingOrigin first = new WaitingOrigin();
        WaitingOrigin second = new WaitingOrigin();
        Sandbox sandbox = Sandbox.open()) {
      out.printf("Gateway %s on %s.%n%n", jar.describe(sandbox), Hardware.describe());
      String address = new Loopback().freeAddress();
      Path file =
          sandbox.write(
              "gateway.yaml",
              CONFIGURATION.formatted(
                  address, first.address(), second.address(), WaitingOrigin.WORKERS, QUEUE));
      Callers callers = new Callers(address);
      sandbox
          .start("gateway", jar.command(List.of(), file, 2))
          .awaitAnswer(URI.create("http://" + address + "/"));
      callers.atRate(3 * CAPACITY, WARM_UP);
      // Enough callers that a worker never waits for one, and too few to fill the queue.
      Phase peak = callers.inTurn(SLOTS + QUEUE / 2, MEASURED);
      Phase overload = callers.atRate(3 * CAPACITY, MEASURED);
      return report(peak, overload, out) ? 0 : 1;
    }
  }

  static boolean report(Phase peak, Phase overload, PrintWriter out) {
    double share = overload.usefulPerSecond() / peak.usefulPerSecond();
    boolean passed =
        peak.usefulPerSecond() > 0
            && share >= TARGET
            && peak.others() + overload.others() == 0
            // Quick means sooner than being served would have been.
            && overload.millis(503, 0.5) < WaitingOrigin.SERVICE_TIME.toMillis();
    out.printf("%s%n%s%n%s%n%n", Phase.HEADING, peak.row("peak"), overload.row("3 x capacity"));
    out.printf(
        Locale.ROOT,
        "Useful throughput is %.1f%% of the peak; the target is %.0f%%.%n",
        100 * share,
        100 * TARGET);
    out.println(passed ? "Passed." : "Failed.");
    return passed;
  }
}

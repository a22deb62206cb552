package io.evenkeel.gateway;

import io.evenkeel.gateway.config.ConfigException;
import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.exit.MemoryWatch;
import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.gateway.server.Handover;
import io.evenkeel.gateway.server.Inheritance;
import io.evenkeel.gateway.server.StartException;
import io.evenkeel.gateway.workers.JavaCommand;
import io.evenkeel.gateway.workers.Supervisor;
import io.evenkeel.gateway.workers.Worker;
import io.evenkeel.netty.transport.Transport;
import io.netty.util.ResourceLeakDetector;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags that say how to run a gateway, and running one by them. */
final class ProcessOptions {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessOptions.class);
  private static final int MOST_THREADS = 1024;
  private static final int MOST_WORKERS = 256;

  @Option(
      names = "--threads",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      description = "Event loops in a process (default: one per core).")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--workers",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      description = "Supervised processes that share the listeners (default: serve in this one).")
  private @Nullable Integer workers;

  @Option(names = Worker.FLAG, hidden = true)
  private @Nullable Path supervisor;

  @Option(
      names = "--transport",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      description = "auto (default), epoll or nio.")
  private String transport = "auto";

  @Option(
      names = {"-x", "--debug"},
      scope = ScopeType.INHERIT,
      description = "Log the cause of each failed request too.")
  private boolean debug;

  GatewayPlan check(Path file) {
    requireInRange();
    Transport chosen = namedTransport();
    GatewayPlan plan = ConfigFile.read(file);
    if (plan.handoverSocket() != null) {
      Handover.requireEpoll(plan.handoverSocket(), chosen);
    }
    if (workers != null) {
      Supervisor.requireShareable(plan);
    }
    return plan;
  }

  /** Serves the file alone, as a supervisor or as a worker, whichever the flags say. */
  void serve(Path file, boolean takeOver, List<String> arguments) {
    if (supervisor != null) {
      work(supervisor);
    } else if (workers != null) {
      supervise(file, workers, takeOver, arguments);
    } else {
      serve(() -> ConfigFile.read(file), takeOver, gateway -> {});
    }
  }

  /**
   * Serves until SIGTERM or SIGINT, and drains; a second signal cuts the drain short. SIGHUP
   * reloads.
   */
  void serve(Supplier<GatewayPlan> plan, boolean takeOver, Consumer<Gateway> onStarted) {

    setUp();
    Signals signals = Signals.listen();
    Transport chosen = chooseTransport();
    try (Handover handover = new Handover();
        Gateway gateway =
            Gateway.start(
                plan,
                chosen,
                threads,
                false,
                first -> takeOver ? handover.takeOver(first, chosen) : Inheritance.NONE)) {
      handover.serve(gateway, chosen, signals::requestStop);
      signals.onHangUp(gateway::reload);
      onStarted.accept(gateway);
      signals.awaitStop(
          () -> {
            handover.close();
            return gateway.drain();
          });
    }
    LOG.info("Stopped");
  }

  private void supervise(Path file, int count, boolean takeOver, List<String> arguments) {
    setUp();
    Signals signals = Signals.listen();
    Transport chosen = chooseTransport();
    try (Handover handover = new Handover();
        Supervisor running =
            new Supervisor(file, count, JavaCommand.likeThisOne(Main.class, arguments), chosen)) {
      signals.awaitUnlessStopped(
          running.start(takeOver ? handover.takeOver(running.plan(), chosen) : Inheritance.NONE));
      if (!signals.isStopping()) {
        handover.serve(running, chosen, signals::requestStop);
      }
      signals.onHangUp(running::reload);
      signals.awaitStop(
          () -> {
            handover.close();
            return running.drain();
          });
    }
    LOG.info("Stopped");
  }

  private void work(Path socket) {
    setUp();
    Worker worker = new Worker(chooseTransport(), threads);
    // A signal to the whole process group reaches the supervisor too, and must count only once.
    Signals.on("INT", () -> {});
    Signals.on("HUP", () -> {});
    Signals.on("TERM", worker::drain);
    worker.run(socket);
  }

  private void setUp() {
    requireInRange();
    MemoryWatch.start();
    if (debug) {
      Logging.debug();
    }
    if (System.getProperty("io.netty.leakDetection.level") == null) {
      ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    }
  }

  private void requireInRange() {
    if (threads < 1 || threads > MOST_THREADS) {
      throw new ConfigException("--threads must be from 1 to " + MOST_THREADS + ", not " + threads);
    }
    if (workers != null && (workers < 1 || workers > MOST_WORKERS)) {
      throw new ConfigException("--workers must be from 1 to " + MOST_WORKERS + ", not " + workers);
    }
  }

  private Transport namedTransport() {
    return switch (transport) {
      case "auto" -> Transport.best();
      case "epoll" -> Transport.epoll();
      case "nio" -> Transport.nio();
      default ->
          throw new ConfigException("--transport must be auto, epoll or nio, not " + transport);
    };
  }

  private Transport chooseTransport() {
    Transport chosen = namedTransport();
    Throwable missing = chosen.unavailabilityCause().orElse(null);
    if (missing != null) {
      throw new StartException(chosen + " is not available here: " + missing);
    }
    if (transport.equals("auto")) {
      Transport.epoll()
          .unavailabilityCause()
          .ifPresent(cause -> LOG.info("epoll is not available here: {}", cause.toString()));
    }
    return chosen;
  }
}

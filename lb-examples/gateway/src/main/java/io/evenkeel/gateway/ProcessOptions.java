package io.evenkeel.gateway;

import io.evenkeel.gateway.config.ConfigException;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.gateway.server.StartException;
import io.evenkeel.netty.transport.Transport;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags that say how to run a gateway, and running one by them. */
final class ProcessOptions {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessOptions.class);
  private static final int MOST_THREADS = 1024;

  @Option(
      names = "--threads",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      description = "Event loops (default: one per core).")
  private int threads = Runtime.getRuntime().availableProcessors();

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

  /**
   * Serves until SIGTERM or SIGINT, and drains; a second signal cuts the drain short. SIGHUP
   * reloads.
   */
  void serve(Supplier<GatewayPlan> plan, Consumer<Gateway> onStarted) {
    if (threads < 1 || threads > MOST_THREADS) {
      throw new ConfigException("--threads must be from 1 to " + MOST_THREADS + ", not " + threads);
    }
    if (debug) {
      Logging.debug();
    }
    if (System.getProperty("io.netty.leakDetection.level") == null) {
      ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    }
    CompletableFuture<Void> stop = new CompletableFuture<>();
    CompletableFuture<Void> stopNow = new CompletableFuture<>();
    for (String signal : List.of("TERM", "INT")) {
      Signals.on(signal, () -> (stop.isDone() ? stopNow : stop).complete(null));
    }
    CompletableFuture<Gateway> started = new CompletableFuture<>();
    Signals.on("HUP", () -> started.thenAccept(Gateway::reload));
    try (Gateway gateway = Gateway.start(plan, chooseTransport(), threads)) {
      started.complete(gateway);
      onStarted.accept(gateway);
      stop.join();
      CompletableFuture.anyOf(gateway.drain(), stopNow).join();
    }
    LOG.info("Stopped");
  }

  private Transport chooseTransport() {
    Transport chosen =
        switch (transport) {
          case "auto" -> Transport.best();
          case "epoll" -> Transport.epoll();
          case "nio" -> Transport.nio();
          default ->
              throw new ConfigException("--transport must be auto, epoll or nio, not " + transport);
        };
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

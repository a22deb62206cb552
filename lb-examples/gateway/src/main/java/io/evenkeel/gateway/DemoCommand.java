package io.evenkeel.gateway;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.gateway.config.ConfigException;
import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.demo.BalancingDemo;
import io.evenkeel.gateway.demo.Demo;
import io.evenkeel.gateway.demo.FaultDemo;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Origins, a gateway before them and some traffic, with nothing to set up. */
@Command(name = "demo", description = "Start origins and a gateway before them, on loopback.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DemoCommand implements Callable<Integer> {
  @ParentCommand private Main main;

  @Parameters(
      arity = "0..1",
      paramLabel = "pause|overload",
      description = "Show this fault, with the adaptive features on and off side by side.")
  private @Nullable String fault;

  @Option(names = "--port", paramLabel = "N", description = "The gateway's port (default: 8080).")
  private int port = 8080;

  @Option(
      names = "--admin-port",
      paramLabel = "N",
      description = "The status page's port (default: 9901, or a free one with --port 0).")
  private @Nullable Integer adminPort;

  @Override
  public Integer call() throws IOException {
    int admin = requireNonNullElse(adminPort, port == 0 ? 0 : 9901);
    requirePort("--port", port);
    requirePort("--admin-port", admin);
    try (Demo demo = chosen()) {
      String text = demo.prepare(port) + "admin: {bind: '127.0.0.1:" + admin + "'}\n";
      main.process.serve(
          () -> ConfigFile.parseYaml("demo", text),
          false,
          gateway -> demo.begin(gateway.addresses(), String.valueOf(gateway.adminAddress())));
      return 0;
    }
  }

  private static void requirePort(String flag, int port) {
    if (port < 0 || port > 65_535) {
      throw new ConfigException(flag + " must be from 0 to 65535, not " + port);
    }
  }

  private Demo chosen() {
    if (fault == null) {
      return new BalancingDemo();
    }
    return switch (fault) {
      case "pause" -> new FaultDemo(FaultDemo.Fault.PAUSE);
      case "overload" -> new FaultDemo(FaultDemo.Fault.OVERLOAD);
      default -> throw new ConfigException("the demo can show 'pause' or 'overload', and no other");
    };
  }
}

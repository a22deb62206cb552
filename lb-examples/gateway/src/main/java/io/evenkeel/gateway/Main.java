package io.evenkeel.gateway;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.gateway.config.ConfigException;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.config.TrialRequest;
import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.gateway.server.StartException;
import io.evenkeel.gateway.simulate.SimulateCommand;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command line. */
@Command(
    name = "lb-gateway",
    description = "A TCP and HTTP load balancer.",
    versionProvider = Main.Version.class,
    subcommands = {DemoCommand.class, OriginSubcommand.class, SimulateCommand.class},
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class Main implements Callable<Integer> {
  private static final int CANNOT_START = 1;
  private static final int WRONG_INPUT = 2;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Serve this configuration: YAML, or springsnail's if it is named *.xml.")
  private @Nullable Path file;

  @Option(names = "--check", description = "Only validate FILE and print what it means.")
  private boolean check;

  @Option(names = "--strict", description = "With --check, count a warning as an error.")
  private boolean strict;

  @Option(
      names = "--request",
      paramLabel = "'METHOD URL'",
      description = "With --check, print the route and filters that this request would take.")
  private @Nullable String request;

  @Option(
      names = "--header",
      paramLabel = "'NAME: VALUE'",
      description = "A header of that request.")
  List<String> headers = new ArrayList<>();

  @Option(
      names = "--take-over",
      description = "Replace the gateway that holds FILE's handover-socket.")
  private boolean takeOver;

  @Mixin final ProcessOptions process = new ProcessOptions();

  @Option(
      names = {"-v", "--version"},
      versionHelp = true,
      description = "Print the version.")
  boolean version;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  @Spec private CommandSpec spec;

  public static void main(String[] args) {
    int exitCode = CANNOT_START;
    Exit.prepare();
    takeAnyServerName();
    try {
      exitCode = commandLine().execute(args);
    } catch (Error fatal) {
      Exit.ifOutOfMemory(fatal);
      LoggerFactory.getLogger(Main.class).error("Stopped by an error", fatal);
    } finally {
      // Exit after an error too, or the event loops would keep a half-started process alive.
      Exit.with(exitCode);
    }
  }

  /**
   * The JDK's TLS turns away a client that asks for a name with an underscore. It need not read the
   * name at all, since the library has chosen the certificate by then.
   */
  private static void takeAnyServerName() {
    System.getProperties()
        .merge("jdk.tls.server.disableExtensions", "server_name", (set, name) -> set + "," + name);
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setExecutionStrategy(
            parsed -> {
              ForeignFlags.refuse(parsed);
              return new CommandLine.RunLast().execute(parsed);
            })
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              Exit.ifOutOfMemory(failure);
              if (!(failure instanceof ConfigException || failure instanceof StartException)) {
                throw failure;
              }
              command.getErr().println(failure.getMessage());
              return failure instanceof ConfigException ? WRONG_INPUT : CANNOT_START;
            });
  }

  @Override
  public Integer call() {
    if (file == null) {
      throw new ParameterException(spec.commandLine(), "Name a file with -f, or try 'demo'.");
    }
    if (!check && (strict || request != null)) {
      throw new ParameterException(spec.commandLine(), "--strict and --request go with --check");
    }
    if (request == null && !headers.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "--header goes with --request");
    }
    if (check) {
      return check(file);
    }
    process.serve(file, takeOver, spec.commandLine().getParseResult().originalArgs());
    return 0;
  }

  private int check(Path file) {
    GatewayPlan plan = process.check(file);
    plan.requireFolders();
    (request == null ? plan.describe() : TrialRequest.parse(request, headers).explain(plan))
        .forEach(spec.commandLine().getOut()::println);
    List<String> warnings = new ArrayList<>(plan.warnings());
    // This is only a warning, because a larger JVM may serve the file.
    plan.memory()
        .refusalByThisJvm()
        .map(refusal -> "Warning: " + refusal.getMessage())
        .ifPresent(warnings::add);
    warnings.forEach(spec.commandLine().getErr()::println);
    return strict && !warnings.isEmpty() ? WRONG_INPUT : 0;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"Evenkeel gateway " + requireNonNullElse(version, "(unpackaged)")};
    }
  }
}

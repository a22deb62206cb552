package io.evenkeel.origin;

import io.evenkeel.origin.cgi.Cgi;
import io.evenkeel.origin.connection.Limits;
import io.evenkeel.origin.site.Site;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command line, both of this module's jar and of the gateway's {@code origin}. */
@Command(
    name = "origin",
    description = "Serve a folder with the staged thread-pool web server.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class OriginCommand implements Callable<Integer> {
  private static final int CANNOT_START = 1;

  @Option(names = "--root", paramLabel = "DIR", required = true, description = "What to serve.")
  private Path root;

  @Option(names = "--port", paramLabel = "N", description = "The port; 0 takes a free one.")
  private int port = 8000;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      defaultValue = "127.0.0.1",
      description = "Where to listen.")
  private InetAddress bind;

  @Option(
      names = "--handlers",
      paramLabel = "N",
      description = "The most requests handled at once.")
  private int handlers = Limits.DEFAULT.handlers();

  @Option(names = "--queue", paramLabel = "N", description = "The capacity of each stage's queue.")
  private int queue = Limits.DEFAULT.queue();

  @Option(names = "--cgi", description = "Run the scripts under DIR/cgi-bin.")
  private boolean cgi;

  @Option(names = "--cgi-seconds", paramLabel = "N", description = "How long a script may run.")
  private int cgiSeconds = 10;

  @Option(names = "--cgi-bytes", paramLabel = "N", description = "How much a script may print.")
  private int cgiBytes = 1 << 20;

  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    requireWithin("--port", port, 0, 65_535);
    requireWithin("--handlers", handlers, 1, 10_000);
    requireWithin("--queue", queue, 1, 1_000_000);
    requireWithin("--cgi-seconds", cgiSeconds, 1, 86_400);
    requireWithin("--cgi-bytes", cgiBytes, 1, 1 << 30);
    if (!Files.isDirectory(root)) {
      throw new ParameterException(spec.commandLine(), "--root is not a folder: " + root);
    }
    Site site =
        cgi
            ? Site.filesAndScripts(root, new Cgi(Duration.ofSeconds(cgiSeconds), cgiBytes))
            : Site.files(root);
    Limits limits = Limits.DEFAULT.withStages(queue, handlers, Limits.DEFAULT.threadIdle());
    OriginServer server;
    try {
      server = OriginServer.start(new InetSocketAddress(bind, port), limits, site);
    } catch (IOException failure) {
      spec.commandLine()
          .getErr()
          .printf("Cannot listen on %s: %s%n", authority(port), failure.getMessage());
      return CANNOT_START;
    }
    // Scripts run in sessions of their own, where Ctrl-C does not reach them.
    Runtime.getRuntime().addShutdownHook(new Thread(server::close, "origin-close"));
    spec.commandLine()
        .getOut()
        .printf(
            "Listening on %1$s for %2$s, CGI %3$s%nThe stages are at http://%1$s/-/stages%n",
            authority(server.address().getPort()), root, cgi ? "on" : "off");
    new CountDownLatch(1).await(); // Until a signal ends the process.
    return 0;
  }

  private String authority(int boundPort) {
    String host = bind.getHostAddress();
    return (bind instanceof Inet6Address ? "[" + host + "]" : host) + ":" + boundPort;
  }

  private void requireWithin(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new ParameterException(
          spec.commandLine(),
          "%s must be from %d to %d, not %d".formatted(option, least, most, value));
    }
  }
}

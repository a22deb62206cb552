package io.evenkeel.benchmarks.report;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * A subcommand that fills the manual's section of its own name. Progress goes to standard error,
 * and the section to standard output. A void run writes nothing.
 */
public abstract class Part implements Callable<Integer> {
  @Option(names = "--write", description = "Also rewrite this command's section of the manual.")
  boolean write;

  @Option(
      names = "--docs",
      paramLabel = "FOLDER",
      description = "The manual (default: ${DEFAULT-VALUE}).")
  Path docs = Path.of("docs");

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec spec;

  private @Nullable BarChart chart;

  protected Part() {}

  /** Refuses wrong options and missing programs before anything is started. */
  protected void check() throws IOException {}

  /** Returns the section, in Markdown. */
  protected abstract String measure(Sandbox sandbox) throws IOException, InterruptedException;

  protected String page() {
    return "performance.md";
  }

  /** Finds what would stop it, so that a wrong option or a missing page costs no run. */
  public final void requireReady() throws IOException {
    check();
    if (write) {
      section().read();
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    requireReady();
    String content;
    try (Sandbox sandbox = Sandbox.open()) {
      try {
        content = measure(sandbox);
      } catch (BenchmarkException | IOException e) {
        sandbox.requireOpen();
        String cause = e instanceof BenchmarkException ? e.getMessage() : e.toString();
        throw new BenchmarkException("The run is void: " + cause, e);
      }
    }
    spec.commandLine().getOut().printf("%n%s%n", content.strip());
    if (write) {
      section().rewrite(content);
      if (chart != null) {
        Files.writeString(docs.resolve(chartFile()), chart.toSvg());
      }
      progress().printf("Rewrote '%s' in %s%n", spec.name(), section().page());
    }
    return 0;
  }

  /** Returns the Markdown that shows the chart, whose file is written with the section. */
  protected final String show(BarChart chart) {
    this.chart = chart;
    return "![%s](%s)".formatted(chart.title(), chartFile());
  }

  private String chartFile() {
    return spec.name() + ".svg";
  }

  protected final boolean writes() {
    return write;
  }

  protected final Section section() {
    return new Section(docs.resolve(page()), spec.name());
  }

  protected final PrintWriter progress() {
    return spec.commandLine().getErr();
  }

  protected final ParameterException usageError(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  protected final void requireBetween(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw usageError("%s must be from %d to %d".formatted(option, least, most));
    }
  }
}

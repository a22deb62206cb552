package io.evenkeel.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.report.BarChart;
import io.evenkeel.benchmarks.report.Part;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

class AllCommandTest {
  private static final String FAILING = "<!-- begin failing -->\nold\n<!-- end failing -->\n";
  private static final String SOUND = "<!-- begin sound --><!-- end sound -->";

  @TempDir Path docs;
  private final StringWriter output = new StringWriter();

  static final class Failing extends Part {
    @Override
    protected String measure(Sandbox sandbox) {
      show(new BarChart("Half done"));
      throw new BenchmarkException("a request failed");
    }
  }

  static final class Sound extends Part {
    @Option(names = "--also-transport", split = ",")
    List<String> transports = new ArrayList<>();

    @Override
    protected String measure(Sandbox sandbox) {
      return show(new BarChart("Cost")) + " " + transports;
    }
  }

  private int runAllOn(String page) throws Exception {
    Files.writeString(docs.resolve("performance.md"), page);
    return new CommandLine(CommandSpec.create())
        .addSubcommand(new AllCommand())
        .addSubcommand("failing", new Failing())
        .addSubcommand("sound", new Sound())
        .setOut(new PrintWriter(output))
        .setErr(new PrintWriter(output))
        .execute("all", "--docs", docs.toString(), "--rounds=2", "--also-transport=nio,epoll");
  }

  @Test
  void aVoidPartWritesNothingAndFailsTheCommandButTheOthersStillRun() throws Exception {
    assertThat(runAllOn(FAILING + SOUND)).isEqualTo(1);
    assertThat(output.toString()).contains("failing: The run is void: a request failed");
    assertThat(Files.readString(docs.resolve("performance.md")))
        .startsWith(FAILING)
        .contains("![Cost](sound.svg) [nio, epoll]");
    assertThat(docs.resolve("sound.svg")).exists();
    assertThat(docs.resolve("failing.svg")).doesNotExist();
  }

  @Test
  void nothingIsMeasuredUnlessEveryPartIsReady() throws Exception {
    assertThat(runAllOn(FAILING)).isEqualTo(1);
    assertThat(output.toString()).contains("lacks <!-- begin sound -->").doesNotContain("void");
  }
}

package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir private Path directory;

  private int run(String... arguments) {
    return Main.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(arguments);
  }

  /** The manual's files come from another process, so this also shows that runs repeat. */
  @Test
  void theManualsFiguresAreThoseOfThisBuild() {
    Path csv = directory.resolve("table.csv");
    Path svg = directory.resolve("chart.svg");
    assertThat(run("simulate", "--csv", csv.toString(), "--svg", svg.toString())).isZero();
    assertThat(out.toString()).contains("p99.9 ms").containsPattern("one slow +peak-ewma +[0-9]");
    String remedy = "write it again with the command in docs/strategies.md";
    assertThat(csv).as(remedy).hasSameTextualContentAs(Path.of("../../docs/strategies.csv"));
    assertThat(svg).as(remedy).hasSameTextualContentAs(Path.of("../../docs/strategies.svg"));
  }

  @Test
  void aFileThatCannotBeIsRefusedBeforeTheRun() {
    assertThat(run("simulate", "--csv", directory.resolve("missing/table.csv").toString()))
        .isEqualTo(2);
    assertThat(err.toString()).hasLineCount(1).contains("table.csv");
    assertThat(out.toString()).isEmpty();
  }
}

package io.evenkeel.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class PartTest {
  private static final String PAGE =
      """
      Prose
      <!-- begin speed -->

      old

      <!-- end speed -->
      <!-- begin size -->
      other
      <!-- end size -->
      """;

  @TempDir Path docs;

  private String pageAfter(String page, boolean write, Supplier<String> measurement)
      throws Exception {
    Files.writeString(docs.resolve("performance.md"), page);
    Part part =
        new Part() {
          @Override
          protected String measure(Sandbox sandbox) {
            return measurement.get();
          }
        };
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    new CommandLine(part)
        .setCommandName("speed")
        .setOut(nowhere)
        .setErr(nowhere)
        .parseArgs("--docs=" + docs, "--write=" + write);
    part.call();
    return Files.readString(docs.resolve("performance.md"));
  }

  private static String failedRequest() {
    throw new BenchmarkException("a request failed");
  }

  @Test
  void rewritesItsOwnSectionAndNothingElse() throws Exception {
    assertThat(pageAfter(PAGE, true, () -> "$1 µs\n")).isEqualTo(PAGE.replace("old", "$1 µs"));
  }

  @Test
  void writesOnlyWhenAsked() throws Exception {
    assertThat(pageAfter(PAGE, false, () -> "new")).isEqualTo(PAGE);
  }

  @Test
  void aVoidRunLeavesThePageAlone() {
    assertThatThrownBy(() -> pageAfter(PAGE, true, PartTest::failedRequest))
        .hasMessage("The run is void: a request failed");
    assertThat(docs.resolve("performance.md")).hasContent(PAGE);
  }

  @Test
  void aMissingMarkIsFoundBeforeMeasuring() {
    for (String mark : new String[] {"begin speed", "end speed"}) {
      assertThatThrownBy(() -> pageAfter(PAGE.replace(mark, ""), true, PartTest::failedRequest))
          .hasMessageEndingWith("lacks <!-- begin speed --> followed by <!-- end speed -->.");
    }
  }
}

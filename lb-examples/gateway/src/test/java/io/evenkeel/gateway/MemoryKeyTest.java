package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.config.MemoryPlan;
import io.evenkeel.netty.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the key {@code memory} is read and checked. */
class MemoryKeyTest {
  private static final String FILE =
      """
      listeners: [{bind: "127.0.0.1:0", filters: [respond]}]
      pools: {}
      """;

  @TempDir Path folder;

  private Checked check(String more) throws IOException {
    return Checked.of(folder.resolve("gateway.yaml"), FILE + more);
  }

  private static MemoryPlan read(String more) {
    return ConfigFile.parseYaml("file", FILE + more).memory();
  }

  @ParameterizedTest
  @CsvSource({"1MiB, 1048576", "1048576, 1048576", "64 MB, 64000000", "1.5GiB, 1610612736"})
  void itTakesASize(String text, long bytes) {
    assertThat(read("memory: " + text).bytes()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1048575     | must be at least 1MiB
          1MB         | must be at least 1MiB, but '1MB' is 1000000 bytes
          64          | '64' is 64 bytes
          0           | must be at least 1MiB
          -1          | is not a size
          64x         | is not a size
          25%         | is not a size
          off         | is not a size
          ""          | a value is missing
          {max: 1GiB} | expected one value
          """)
  void aWrongValueIsRefusedWithItsLine(String text, String cause) throws IOException {
    check("memory: " + text).assertRefused(3, cause);
  }

  @Test
  void withoutTheKeyTheJvmDecidesAndCheckClaimsNoLimits() throws IOException {
    assertThat(read("").bytes()).isEqualTo(MemoryBudget.defaultLimit());
    assertThat(check("").meaning()).doesNotContain("memory", "connections");
  }

  @Test
  void aJvmHoldsUpToTwiceItsDefault() {
    long most = 2 * MemoryBudget.defaultLimit();
    assertThat(read("memory: " + most).refusalByThisJvm()).isEmpty();
    assertThat(read("memory: " + (most + 1)).refusalByThisJvm()).isPresent();
  }

  @Test
  void checkOnlyWarnsOfABudgetThatItsOwnJvmCannotHold() throws IOException {
    Checked checked = check("memory: 100000GiB");
    assertThat(checked.exitCode()).isZero();
    assertThat(checked.out()).contains("memory: 100000GiB for each process");
    assertThat(checked.err()).hasLineCount(1).startsWith("Warning: FILE:3: ").contains("-Xmx");
  }
}

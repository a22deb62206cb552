package io.evenkeel.benchmarks.machine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ProgramTest {
  @Test
  void namesThePackagesOfAllMissingProgramsInOneMessage() {
    List<Program> programs =
        List.of(new Program("absent-a", "package-a"), new Program("absent-b", "package-b"));
    assertThatThrownBy(() -> Program.requireAll(programs))
        .isInstanceOf(BenchmarkException.class)
        .hasMessageContainingAll("absent-a, absent-b", "apt-get install", "package-a package-b");
  }
}

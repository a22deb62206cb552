package io.evenkeel.embedding.demo;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example from the packaged jar, as the manual says to. */
class DemosIT {
  @TempDir private Path folder;

  @Test
  void gateway() throws Exception {
    assertThat(run("gateway", 0))
        .contains(
            "Own orders: 200 orders for user-1", "The catalog, which is down: 200 catalog-cache")
        .anyMatch(line -> line.startsWith("Another's orders: 403 {"))
        .anyMatch(line -> line.startsWith("With a wrong token: 401 {"));
  }

  @Test
  void tcp() throws Exception {
    assertThat(run("tcp", 0)).contains("a connection reached a", "a connection reached b");
  }

  @Test
  void client() throws Exception {
    assertThat(run("client", 0))
        .containsOnly("with both up: a", "with both up: b", "with b down: a");
  }

  @Test
  void custom() throws Exception {
    assertThat(run("custom", 0))
        .containsSubsequence(
            "blue reads from own.test:5432",
            "green reads from shared.test:5432",
            "blue reads from shared.test:5432");
  }

  @Test
  void grpc() throws Exception {
    assertThat(run("grpc", 0)).containsExactly("answered by a");
  }

  @Test
  void anUnknownNameIsAnError() throws Exception {
    assertThat(run("smtp", 2)).isEmpty();
    assertThat(folder.resolve("err")).content().contains("Name one example");
  }

  private List<String> run(String example, int exitCode) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java, "-XX:TieredStopAtLevel=1", "-jar", "target/lb-embedding.jar", example)
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
    try {
      assertThat(process.waitFor(90, SECONDS)).as("it ends by itself").isTrue();
      assertThat(process.exitValue())
          .as(Files.readString(folder.resolve("err")))
          .isEqualTo(exitCode);
      return Files.readAllLines(folder.resolve("out"));
    } finally {
      process.destroyForcibly();
    }
  }
}

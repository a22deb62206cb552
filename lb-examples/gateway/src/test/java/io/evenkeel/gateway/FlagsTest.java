package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlagsTest {
  @TempDir Path folder;

  /** No subcommand here could run on if its flag were let through: each has a second fault. */
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:1, -f FILE --check --transport epol, --transport must be auto",
    "127.0.0.1:1, -f FILE --check --transport io_uring, 'epoll or nio, not io_uring'",
    "127.0.0.1:0, -f FILE --check --workers 2, workers cannot share port 0",
    "unix:/lb.sock, -f FILE --check --workers 2, workers cannot share a Unix socket",
    "127.0.0.1:1, --check demo --threads 0, --check does not apply to demo",
    "127.0.0.1:1, -f FILE demo --threads 0, --file does not apply to demo",
    "127.0.0.1:1, demo --workers 2, --workers does not apply to demo",
    "127.0.0.1:1, demo --port 65536 --threads 0, --port must be from 0 to 65535",
    "127.0.0.1:1, simulate --threads 2 --csv FILE/a, --threads does not apply to simulate",
    "127.0.0.1:1, -f FILE simulate --csv FILE/a, --file does not apply to simulate",
    "127.0.0.1:1, origin --root FILE --threads 8, --threads does not apply to origin",
    "127.0.0.1:1, --workers 2 origin --root FILE, --workers does not apply to origin"
  })
  void aFlagThatIsWrongOrWouldDoNothingIsRefused(String bind, String arguments, String cause)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("gateway.yaml"),
            "pools: {app: {upstreams: ['127.0.0.1:1']}}\nlisteners: [{bind: '%s', pool: app}]"
                .formatted(bind));
    StringWriter err = new StringWriter();
    int exitCode =
        Main.commandLine()
            .setErr(new PrintWriter(err, true))
            .execute(
                Stream.of(arguments.split(" "))
                    .map(word -> word.replace("FILE", file.toString()))
                    .toArray(String[]::new));
    assertThat(err.toString()).contains(cause);
    assertThat(exitCode).isEqualTo(2);
  }
}

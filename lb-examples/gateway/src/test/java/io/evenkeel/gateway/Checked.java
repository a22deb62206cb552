package io.evenkeel.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What {@code --check} makes of a file. */
record Checked(int exitCode, String out, String err) {
  static Checked of(Path file) {
    return run(file, "--check");
  }

  static Checked strictly(Path file) {
    return run(file, "--check", "--strict");
  }

  static Checked run(Path file, String... flags) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Main.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(
                Stream.concat(Stream.of("-f", file.toString()), Stream.of(flags))
                    .toArray(String[]::new));
    return new Checked(exitCode, out.toString(), err.toString().replace(file.toString(), "FILE"));
  }

  static Checked of(Path file, String text, Charset charset) throws IOException {
    return of(Files.write(file, text.getBytes(charset)));
  }

  static Checked of(Path file, String text) throws IOException {
    return of(file, text, UTF_8);
  }

  String meaning() {
    assertThat(err).isEmpty();
    assertThat(exitCode).isZero();
    return out;
  }

  void assertRefused(int line, String cause) {
    assertThat(err).hasLineCount(1).startsWith("FILE:" + line + ": ").contains(cause);
    assertThat(exitCode).isEqualTo(2);
    assertThat(out).isEmpty();
  }
}

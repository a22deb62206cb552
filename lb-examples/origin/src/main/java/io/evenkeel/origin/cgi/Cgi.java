package io.evenkeel.origin.cgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.origin.http.Endpoints;
import io.evenkeel.origin.http.Refusal;
import io.evenkeel.origin.http.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * Runs scripts, each for at most {@code time} and {@code outputBytes}. The output is collected
 * before any is sent, so a slow client keeps no script alive, and a failure has a status of its
 * own.
 */
public record Cgi(Duration time, int outputBytes) {
  private static final long MAX_PAUSE_MILLIS = 16;
  private static final Pattern PROGRAM = Pattern.compile("#![ \t]*\\S|\\x7fELF");

  /** The JDK reports death by a signal as this plus the signal's number. */
  private static final int SIGNALLED = 128;

  public ScriptOutput run(Script script, Request request, Endpoints endpoints)
      throws IOException, Refusal, InterruptedException {
    requireProgram(script.file());
    ProcessBuilder builder =
        new ProcessBuilder()
            .directory(script.file().resolveSibling(".").toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().clear();
    builder.environment().putAll(Variables.of(script, request, endpoints));
    try (ProcessTree tree = start(builder, script.file(), request.content())) {
      tree.script.getOutputStream().close();
      return ScriptOutput.parse(collect(tree.script));
    }
  }

  /** What the kernel cannot run itself would be handed to a shell. */
  private static void requireProgram(Path file) throws IOException, Refusal {
    try (InputStream in = Files.newInputStream(file)) {
      if (!PROGRAM.matcher(new String(in.readNBytes(128), ISO_8859_1)).lookingAt()) {
        throw new Refusal(500, "The script has no #! line.");
      }
    }
  }

  /** The input is a file, since writing to a pipe would wait for a script that does not read. */
  private static ProcessTree start(ProcessBuilder builder, Path program, ByteBuffer content)
      throws IOException {
    if (!content.hasRemaining()) {
      return new ProcessTree(builder, program);
    }
    Path input = Files.createTempFile("origin-cgi-", null);
    try {
      try (FileChannel file = FileChannel.open(input, WRITE)) {
        while (content.hasRemaining()) {
          file.write(content);
        }
      }
      return new ProcessTree(builder.redirectInput(input.toFile()), program);
    } finally {
      Files.deleteIfExists(input);
    }
  }

  /** It polls, because a read of a pipe has no time limit and cannot be interrupted. */
  private byte[] collect(Process script) throws IOException, Refusal, InterruptedException {
    long deadline = System.nanoTime() + time.toNanos();
    InputStream pipe = script.getInputStream();
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    long pause = 1;
    while (System.nanoTime() - deadline < 0) {
      // Asked first: all that an ended script printed is then in the pipe.
      boolean ended = !script.isAlive();
      int ready = pipe.available();
      if (ready > outputBytes - output.size()) {
        throw new Refusal(500, "The script printed over " + outputBytes + " bytes.");
      } else if (ready > 0) {
        output.writeBytes(pipe.readNBytes(ready));
        pause = 1;
      } else if (!ended) {
        script.waitFor(pause, MILLISECONDS);
        pause = Math.min(2 * pause, MAX_PAUSE_MILLIS);
      } else if (script.exitValue() > SIGNALLED) {
        throw new Refusal(500, "The script was killed, or exited with a status over 128.");
      } else {
        return output.toByteArray();
      }
    }
    throw new Refusal(504, "The script ran for over " + time.toMillis() + " ms.");
  }
}

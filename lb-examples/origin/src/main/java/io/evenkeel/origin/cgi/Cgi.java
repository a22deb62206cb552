package io.evenkeel.origin.cgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.origin.http.Endpoints;
import io.evenkeel.origin.http.Refusal;
import io.evenkeel.origin.http.Request;
import io.evenkeel.origin.memory.SharedMemory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Runs scripts, each for at most {@code time} and {@code outputBytes}. The output is collected
 * before any is sent, so a slow client keeps no script alive, and a failure has a status of its
 * own.
 */
public final class Cgi {
  private static final long MAX_PAUSE_MILLIS = 16;
  private static final Pattern PROGRAM = Pattern.compile("#![ \t]*\\S|\\x7fELF");

  /** The JDK reports death by a signal as this plus the signal's number. */
  private static final int SIGNALLED = 128;

  /** What setsid, env and shells exit with when they cannot run a program. */
  private static final Set<Integer> NOT_RUN = Set.of(126, 127);

  /** UTF-8's, with a char for each byte. */
  private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

  private final Duration time;
  private final int outputBytes;
  private final SharedMemory memory = new SharedMemory(SharedMemory.eighthOfHeap());

  public Cgi(Duration time, int outputBytes) {
    this.time = time;
    this.outputBytes = outputBytes;
  }

  public ScriptOutput run(Script script, Request request, Endpoints endpoints)
      throws IOException, Refusal, InterruptedException {
    String start = startOfProgram(script.file());
    ProcessBuilder builder =
        new ProcessBuilder()
            .directory(script.file().resolveSibling(".").toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().clear();
    builder.environment().putAll(Variables.of(script, request, endpoints));
    try (OutputBuffer output = new OutputBuffer(memory);
        ProcessTree tree = start(builder, script.file(), request.content())) {
      tree.script.getOutputStream().close();
      collect(tree.script, output);
      if (output.size() == 0) {
        throw new Refusal(500, whySilent(start, tree.script.exitValue()));
      }
      return ScriptOutput.parse(output.toByteArray());
    }
  }

  /** What the kernel cannot run itself would be handed to a shell. */
  private static String startOfProgram(Path file) throws IOException, Refusal {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(128), ISO_8859_1);
      if (start.startsWith(BYTE_ORDER_MARK)) {
        throw new Refusal(500, "The script begins with a byte-order mark; save it without one.");
      }
      if (!PROGRAM.matcher(start).lookingAt()) {
        throw new Refusal(500, "The script has no #! line.");
      }
      return start;
    }
  }

  /** Asked only afterwards, because some interpreters put up with CR LF. */
  private static String whySilent(String start, int exitValue) {
    String what = "The script printed nothing and exited with " + exitValue + ".";
    if (start.matches("(?s)#![^\\n]*\\r\\n.*")) {
      return what + " Its lines end with CR LF; save it with LF alone.";
    }
    return NOT_RUN.contains(exitValue)
        ? what + " Its interpreter, or a program that it calls, is missing or cannot be run."
        : what;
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
  private void collect(Process script, OutputBuffer output)
      throws IOException, Refusal, InterruptedException {
    long deadline = System.nanoTime() + time.toNanos();
    InputStream pipe = script.getInputStream();

    long pause = 1;
    while (System.nanoTime() - deadline < 0) {
      // Asked first: all that an ended script printed is then in the pipe.
      boolean ended = !script.isAlive();
      int ready = pipe.available();
      if (ready > outputBytes - output.size()) {
        throw new Refusal(500, "The script printed over " + outputBytes + " bytes.");
      } else if (ready > 0) {
        output.add(pipe.readNBytes(ready));
        pause = 1;
      } else if (!ended) {
        script.waitFor(pause, MILLISECONDS);
        pause = Math.min(2 * pause, MAX_PAUSE_MILLIS);
      } else if (script.exitValue() > SIGNALLED) {
        throw new Refusal(500, "The script was killed, or exited with a status over 128.");
      } else {
        return;
      }
    }
    throw new Refusal(504, "The script ran for over " + time.toMillis() + " ms.");
  }
}

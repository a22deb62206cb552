package io.evenkeel.benchmarks.machine;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A process that the benchmark started, with the file that takes its output. */
public final class Child implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofSeconds(60);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
  private static final Duration STOP_GRACE = Duration.ofSeconds(3);
  private static final int LINES_QUOTED = 20;

  private final String name;
  private final Process process;
  private final Path log;

  Child(String name, Process process, Path log) {
    this.name = name;
    this.process = process;
    this.log = log;
  }

  /** Waits until the URL answers 200, and returns the body. */
  public byte[] awaitAnswer(URI url) throws IOException, InterruptedException {
    return awaitAnswer(url, null, Map.of());
  }

  /**
   * As {@link #awaitAnswer(URI)}, with the sockets to use for an https URL, and headers to send.
   */
  public byte[] awaitAnswer(URI url, @Nullable SSLSocketFactory tls, Map<String, String> headers)
      throws IOException, InterruptedException {
    return await(() -> Loopback.get(url, tls, headers));
  }

  /** Waits until the URL's port takes a connection, for a server that does not speak HTTP/1.1. */
  public void awaitListening(URI url) throws IOException, InterruptedException {
    await(
        () -> {
          try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            return socket.isConnected();
          }
        });
  }

  private interface Attempt<T> {
    T make() throws IOException;
  }

  private <T> T await(Attempt<T> attempt) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      requireAlive();
      try {
        return attempt.make();
      } catch (IOException notYet) {
        if (System.nanoTime() - start > START_LIMIT.toNanos()) {
          throw failure("was not ready in " + START_LIMIT.toSeconds() + " s (" + notYet + ")");
        }
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
  }

  /** Waits until it has printed a whole line with one of these beginnings, and returns that. */
  public String awaitLine(String... beginnings) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < START_LIMIT.toNanos()) {
      // Asked first, since it may print the line and then exit.
      boolean alive = process.isAlive();
      String printed = output();
      for (String line : printed.substring(0, printed.lastIndexOf('\n') + 1).lines().toList()) {
        if (Stream.of(beginnings).anyMatch(line::startsWith)) {
          return line;
        }
      }
      if (!alive) {
        requireAlive();
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
    throw failure("was not ready in " + START_LIMIT.toSeconds() + " s");
  }

  /** Waits for the process to end, with whatever status, and returns all that it printed. */
  public String awaitOutput(Duration limit) throws IOException, InterruptedException {
    if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
      throw failure("did not finish in " + limit.toSeconds() + " s");
    }
    return output();
  }

  /** Work that is given to a process. */
  public interface Load {
    /** Returns the number of requests that were answered. */
    long apply() throws IOException, InterruptedException;
  }

  /** The microseconds of CPU time that the process and its descendants spend on each request. */
  public double microsEach(Load load) throws IOException, InterruptedException {
    CpuSnapshot before = cpu();
    long requests = load.apply();
    return cpu().nanosSince(before) / 1e3 / requests;
  }

  private CpuSnapshot cpu() throws IOException {
    CpuSnapshot snapshot = CpuReader.read(tree());
    requireAlive();
    return snapshot;
  }

  /** The most memory that the process has had resident. */
  public long peakResidentBytes() throws IOException {
    requireAlive();
    String kib = ProcFile.field("/proc/" + pid() + "/status", "VmHWM").orElseThrow();
    return 1024 * Long.parseLong(kib.replace(" kB", ""));
  }

  public long pid() {
    return process.pid();
  }

  /** Ends the process with SIGKILL, as a crash would. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  /** Sends the signal with this name, such as HUP. */
  public void signal(String signal) throws IOException, InterruptedException {
    requireAlive();
    if (new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid()).start().waitFor() != 0) {
      throw failure("could not be sent SIG" + signal);
    }
  }

  public void requireAlive() throws IOException {
    if (!process.isAlive()) {
      throw failure("exited with status " + process.exitValue());
    }
  }

  /** Asks the process and its descendants to end, and kills those that do not. */
  @Override
  public void close() {
    if (!process.isAlive()) {
      return;
    }
    // Listed first, since an orphan can no longer be traced to its parent.
    List<ProcessHandle> tree = tree();
    tree.forEach(ProcessHandle::destroy);
    awaitExit();
    tree.forEach(ProcessHandle::destroyForcibly);
    awaitExit();
  }

  private void awaitExit() {
    try {
      process.waitFor(STOP_GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private List<ProcessHandle> tree() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }

  /** All that the process has printed so far. */
  public String output() throws IOException {
    return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
  }

  /** Quotes the end of the log, because the file is about to be removed. */
  private BenchmarkException failure(String what) throws IOException {
    List<String> lines = output().lines().toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - LINES_QUOTED), lines.size());
    return new BenchmarkException((name + " " + what + ".\n" + String.join("\n", last)).strip());
  }
}

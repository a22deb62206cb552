package io.evenkeel.benchmarks.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Owns a run's processes and scratch files, and removes both when it is closed or the JVM is told
 * to stop.
 */
public final class Sandbox implements AutoCloseable {
  private static final Duration QUERY_LIMIT = Duration.ofSeconds(30);

  private final Path directory;
  private final List<Child> children = new ArrayList<>();
  private boolean closed;

  private Sandbox(Path directory) {
    this.directory = directory;
  }

  public static Sandbox open() throws IOException {
    Sandbox sandbox = new Sandbox(Files.createTempDirectory("lb-benchmarks-").toAbsolutePath());
    Runtime.getRuntime().addShutdownHook(new Thread(sandbox::close, "sandbox-cleanup"));
    return sandbox;
  }

  /** Writes a scratch file. Children run in the directory that holds it. */
  public synchronized Path write(String name, String content)
      throws IOException, InterruptedException {
    requireOpen();
    return Files.writeString(directory.resolve(name), content);
  }

  /** Starts a process. It holds the lock so that none can start unseen while Ctrl-C cleans up. */
  public synchronized Child start(String name, List<String> command)
      throws IOException, InterruptedException {
    requireOpen();
    Path log = directory.resolve(name + "-" + children.size() + ".log");
    Process process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Child child = new Child(name, process, log);
    children.add(child);
    process.getOutputStream().close();
    return child;
  }

  /** Runs a command that prints a version, and returns the first version number in its output. */
  public String versionFrom(String... command) throws IOException, InterruptedException {
    try (Child child = start("version", List.of(command))) {
      Matcher number =
          Pattern.compile("\\d+\\.\\d+\\.\\d+").matcher(child.awaitOutput(QUERY_LIMIT));
      return number.find() ? number.group() : "unknown";
    }
  }

  /**
   * After Ctrl-C children die and files vanish; that is an interruption, not a failure to report.
   */
  public synchronized void requireOpen() throws InterruptedException {
    if (closed) {
      throw new InterruptedException();
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    // Newest first, so that nothing waits on a server that has already gone.
    for (int i = children.size() - 1; i >= 0; i--) {
      children.get(i).close();
    }
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      System.err.println("Could not remove " + directory + ": " + e);
    }
  }
}

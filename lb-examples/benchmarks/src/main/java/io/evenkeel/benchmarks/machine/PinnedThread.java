package io.evenkeel.benchmarks.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps the calling thread, and the processes that it starts, on one core until it is closed. */
public final class PinnedThread implements AutoCloseable {
  private final String threadId;
  private final String allowedBefore;

  private PinnedThread(String threadId, String allowedBefore) {
    this.threadId = threadId;
    this.allowedBefore = allowedBefore;
  }

  public static PinnedThread to(int core) throws IOException {
    PinnedThread thread =
        new PinnedThread(
            Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString(),
            ProcFile.field("/proc/thread-self/status", "Cpus_allowed_list").orElseThrow());
    thread.allow(Integer.toString(core));
    return thread;
  }

  @Override
  public void close() throws IOException {
    allow(allowedBefore);
  }

  private void allow(String cores) throws IOException {
    Process taskset =
        new ProcessBuilder(Program.TASKSET.path(), "-pc", cores, threadId)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    if (taskset.onExit().join().exitValue() != 0) {
      throw new BenchmarkException("taskset could not move a thread to cores " + cores + ".");
    }
  }
}

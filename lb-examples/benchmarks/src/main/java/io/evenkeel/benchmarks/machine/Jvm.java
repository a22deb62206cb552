package io.evenkeel.benchmarks.machine;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the memory of a child JVM from outside, through jcmd. */
public record Jvm(Sandbox sandbox, Child process) {
  /** What the child needs: a count of direct memory, and full collections that leave no garbage. */
  public static final List<String> FLAGS =
      List.of("-XX:NativeMemoryTracking=summary", "-XX:MarkSweepDeadRatio=0");

  private static final Duration JCMD_LIMIT = Duration.ofSeconds(60);

  /** Forces a full collection. */
  public long liveHeapBytes() throws IOException, InterruptedException {
    return sum("(?m)^Total +\\d+ +(\\d+)", jcmd("GC.class_histogram"), Jvm::number);
  }

  public long directBytes() throws IOException, InterruptedException {
    String pattern = "Other \\(reserved=\\d+KB, committed=(\\d+)KB";
    return 1024 * sum(pattern, jcmd("VM.native_memory"), Jvm::number);
  }

  /** All the heap that its live threads have allocated. A thread's figure may lack up to 1 MiB. */
  public long allocatedBytes() throws IOException, InterruptedException {
    return allocatedBytesIn(jcmd("Thread.print", "-e"));
  }

  static long allocatedBytesIn(String threadDump) {
    return sum(
        " allocated=(\\d+)([BKMG]) ",
        threadDump,
        match -> {
          if (match.group(2).equals("G")) {
            throw new BenchmarkException("jcmd now counts in whole GiB. Make the run shorter.");
          }
          return number(match) << (10 * "BKM".indexOf(match.group(2)));
        });
  }

  private String jcmd(String... words) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Jdk.tool("jcmd"), Long.toString(process.pid())));
    command.addAll(List.of(words));
    try (Child jcmd = sandbox.start("jcmd", command)) {
      return jcmd.awaitOutput(JCMD_LIMIT);
    }
  }

  private static long number(MatchResult match) {
    return Long.parseLong(match.group(1));
  }

  private static long sum(String pattern, String text, ToLongFunction<MatchResult> value) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .mapToLong(value)
        .reduce(Long::sum)
        .orElseThrow(() -> new BenchmarkException("Found no " + pattern + " in:\n" + text));
  }
}

package io.evenkeel.benchmarks.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The core of the program being measured, and the core of everything that loads it. */
public record Cores(int measured, int load) {
  /**
   * Chooses among the cores that this process may use, which in a container need not start at 0.
   */
  public static Cores choose() throws IOException {
    if (!Files.exists(Path.of("/proc/self/schedstat"))) {
      throw new BenchmarkException("The benchmark needs Linux with /proc/PID/schedstat.");
    }
    return from(ProcFile.field("/proc/self/status", "Cpus_allowed_list").orElseThrow());
  }

  static Cores from(String allowedList) {
    int[] allowed = Arrays.stream(allowedList.split(",", -1)).flatMapToInt(Cores::expand).toArray();
    if (allowed.length < 2) {
      throw new BenchmarkException(
          "The benchmark needs two cores, but may use only core " + allowedList + ".");
    }
    // The first core tends to take the interrupts, so it is not the measured one.
    return new Cores(allowed[1], allowed[0]);
  }

  /**
   * The command, confined to one core. taskset becomes the program, so the process id is its own.
   */
  public static List<String> pin(int core, List<String> command) {
    return pin(Integer.toString(core), command);
  }

  /** The command, free to use both cores. */
  public List<String> onBoth(List<String> command) {
    return pin(measured + "," + load, command);
  }

  private static List<String> pin(String cores, List<String> command) {
    return Stream.concat(Stream.of(Program.TASKSET.path(), "-c", cores), command.stream()).toList();
  }

  private static IntStream expand(String range) {
    String[] ends = range.split("-", -1);
    return IntStream.rangeClosed(
        Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
  }
}

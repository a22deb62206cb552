package io.evenkeel.benchmarks.machine;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads CPU time from /proc. */
final class CpuReader {
  private CpuReader() {}

  static CpuSnapshot read(List<ProcessHandle> processes) throws IOException {
    Map<Long, Long> nanosByThread = new HashMap<>();
    long ticks = 0;
    for (ProcessHandle process : processes) {
      Path directory = Path.of("/proc", Long.toString(process.pid()));
      ticks += readUnlessExited(directory.resolve("stat")).map(CpuReader::ticks).orElse(0L);
      File[] threads = directory.resolve("task").toFile().listFiles();
      for (File thread : threads == null ? new File[0] : threads) {
        readUnlessExited(thread.toPath().resolve("schedstat"))
            .ifPresent(line -> nanosByThread.put(Long.valueOf(thread.getName()), nanos(line)));
      }
    }
    return new CpuSnapshot(nanosByThread, ticks, processes.size());
  }

  /** User and system time, of the process and of the children it has reaped: fields 14 to 17. */
  static long ticks(String stat) {
    // Field 2 is the name in brackets, which may itself hold spaces and brackets.
    String[] fromField3 = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return IntStream.rangeClosed(14, 17)
        .mapToLong(field -> Long.parseLong(fromField3[field - 3]))
        .sum();
  }

  static long nanos(String schedstat) {
    return Long.parseLong(schedstat.substring(0, schedstat.indexOf(' ')));
  }

  private static Optional<String> readUnlessExited(Path file) throws IOException {
    try {
      return Optional.of(Files.readString(file));
    } catch (IOException e) {
      if (Files.exists(file)) {
        throw e;
      }
      return Optional.empty();
    }
  }
}

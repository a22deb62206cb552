package io.evenkeel.benchmarks.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the "key: value" files under /proc. */
final class ProcFile {
  private ProcFile() {}

  static Optional<String> field(String file, String key) throws IOException {
    return Files.readAllLines(Path.of(file)).stream()
        .map(line -> line.split(":", 2))
        .filter(parts -> parts.length == 2 && parts[0].strip().equals(key))
        .map(parts -> parts[1].strip())
        .findFirst();
  }
}

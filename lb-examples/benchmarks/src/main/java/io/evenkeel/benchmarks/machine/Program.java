package io.evenkeel.benchmarks.machine;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An installed program, with the Debian package that supplies it. */
public record Program(String name, String debianPackage) {
  static final Program TASKSET = new Program("taskset", "util-linux");

  /** Names everything missing at once, so that one install is enough. */
  public static void requireAll(List<Program> programs) {
    List<Program> missing =
        Stream.concat(Stream.of(TASKSET), programs.stream())
            .distinct()
            .filter(program -> program.find().isEmpty())
            .toList();
    if (!missing.isEmpty()) {
      throw notInstalled(missing);
    }
  }

  /** The absolute path of the executable. */
  public String path() {
    return find().orElseThrow(() -> notInstalled(List.of(this))).toAbsolutePath().toString();
  }

  private Optional<Path> find() {
    // Debian puts servers in /usr/sbin, which is not on an ordinary user's PATH.
    String directories = System.getenv().getOrDefault("PATH", "") + ":/usr/sbin";
    return Arrays.stream(directories.split(":", -1))
        .filter(directory -> !directory.isEmpty())
        .map(directory -> Path.of(directory, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private static BenchmarkException notInstalled(List<Program> missing) {
    return new BenchmarkException(
        "Not installed: %s. On Debian: apt-get install %s"
            .formatted(
                missing.stream().map(Program::name).collect(Collectors.joining(", ")),
                missing.stream().map(Program::debianPackage).collect(Collectors.joining(" "))));
  }
}

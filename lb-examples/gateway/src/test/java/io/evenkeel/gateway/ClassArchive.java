package io.evenkeel.gateway;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The classes that one run of the jar loaded, from which later runs start in about half the time.
 */
final class ClassArchive {
  private static Path archive;

  private ClassArchive() {}

  /** A JVM that cannot use the archive starts without it. */
  static synchronized String flag() throws IOException {
    if (archive == null) {
      Path folder = Files.createDirectories(Path.of("target/class-archive").toAbsolutePath());
      Files.writeString(
          folder.resolve("gateway.yaml"),
          """
          listeners: [{bind: "127.0.0.1:0", pool: app}]
          pools: {app: {upstreams: ["127.0.0.1:1"]}}
          admin: {bind: "127.0.0.1:0"}
          """);
      archive = folder.resolve("gateway.jsa");
      List<String> flags =
          List.of("-XX:TieredStopAtLevel=1", "-XX:ArchiveClassesAtExit=" + archive);
      try (Child first = Child.gateway(folder, flags, "-f", "gateway.yaml")) {
        first.adminPort();
        first.terminate();
        first.exitCode();
      }
    }
    return "-XX:SharedArchiveFile=" + archive;
  }
}

package io.evenkeel.gateway.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Configurations that every later version must read as this one does. Add to them; never edit. */
final class KeptSamples {
  static final Path FOLDER = Path.of("src/test/resources/compatibility");

  private KeptSamples() {}

  static List<Path> all() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files.filter(file -> file.toString().matches(".*\\.(yaml|xml)")).sorted().toList();
    }
  }

  static GatewayPlan read(String name) {
    return ConfigFile.read(FOLDER.resolve(name));
  }
}

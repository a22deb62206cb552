package io.evenkeel.gateway.config;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A file that is being read, and the errors and warnings found in it so far. Confined to the thread
 * that reads it.
 */
final class Source {
  private static final int MOST_LISTED = 50;

  final String name;
  final Set<Certificate> certificates = new LinkedHashSet<>();

  private final Set<Finding> errors = new LinkedHashSet<>();
  private final Set<Finding> warnings = new LinkedHashSet<>();
  private boolean collecting;

  private record Finding(int line, String text) {}

  Source(String name) {
    this.name = name;
  }

  Place at(int line) {
    return new Place(this, line);
  }

  /**
   * Runs a whole pass over the file, and then throws one exception with every error that it met.
   */
  <T> T collect(Supplier<T> pass) {
    errors.clear();
    collecting = true;
    try {
      T result = pass.get();
      if (errors.isEmpty()) {
        return result;
      }
    } catch (ConfigException last) {
      errors.add(new Finding(last.line, String.valueOf(last.getMessage())));
    } finally {
      collecting = false;
    }
    throw new ConfigException(String.join("\n", listed(errors)));
  }

  /**
   * Notes an error so that the pass can go on. It throws if there is no pass, or there are too
   * many.
   */
  void report(ConfigException error) {
    if (!collecting || errors.size() > MOST_LISTED) {
      throw error;
    }
    errors.add(new Finding(error.line, String.valueOf(error.getMessage())));
  }

  /** Reads one part of the file, or reports why it cannot. */
  <T> Optional<T> attempt(Supplier<T> part) {
    try {
      return Optional.of(part.get());
    } catch (ConfigException error) {
      report(error);
      return Optional.empty();
    }
  }

  int errorCount() {
    return errors.size();
  }

  void warn(int line, String message) {
    warnings.add(new Finding(line, message));
  }

  List<String> warnings() {
    return listed(warnings);
  }

  private List<String> listed(Set<Finding> findings) {
    Stream<String> first =
        findings.stream()
            .sorted(Comparator.comparingInt(Finding::line))
            .limit(MOST_LISTED)
            .map(Finding::text);
    return Stream.concat(
            first,
            Stream.of(Place.printable(name) + ": there are more")
                .filter(more -> findings.size() > MOST_LISTED))
        .toList();
  }
}

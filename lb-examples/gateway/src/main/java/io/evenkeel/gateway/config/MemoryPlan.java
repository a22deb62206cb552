package io.evenkeel.gateway.config;

import io.evenkeel.netty.memory.MemoryBudget;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The key {@code memory}: the size of a process's memory budget. */
public final class MemoryPlan {
  private static final long MIB = 1 << 20;

  /** Null if the file leaves the size to the JVM's limits. */
  private final @Nullable Value value;

  MemoryPlan(Section top) {
    value = top.optional("memory").orElse(null);
    if (value != null && value.size() < MIB) {
      throw value.error(
          "'memory' must be at least 1MiB, but %s is %d bytes"
              .formatted(Place.quoted(value.text()), value.size()));
    }
  }

  /** The budget in this JVM. */
  public long bytes() {
    return value == null ? MemoryBudget.defaultLimit() : value.size();
  }

  /**
   * Throws if this JVM is too small for the budget. Reading a file does not check that, because the
   * JVM that checks a file may be smaller than the one that serves it.
   */
  public void requireRoom() {
    Optional<ConfigException> refusal = refusalByThisJvm();
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  /** What {@link #requireRoom} would throw, if anything. */
  public Optional<ConfigException> refusalByThisJvm() {
    // The default is a quarter of the JVM's lower limit, so this is half of that limit.
    long most = 2 * MemoryBudget.defaultLimit();
    if (value == null || value.size() <= most) {
      return Optional.empty();
    }
    return Optional.of(
        value.error(
            ("'memory' is %s, but this JVM allows at most %dMiB, half of its heap or direct memory;"
                    + " lower it, or raise java -Xmx (and -XX:MaxDirectMemorySize, if that is set)")
                .formatted(value.text(), most / MIB)));
  }

  /** The budget in this JVM and where it comes from, for the log. */
  public String summary() {
    return value == null ? bytes() / MIB + "MiB, from the JVM's limits" : value.text();
  }

  /** Leaves the default out, because it depends on the JVM that serves the file. */
  List<String> describe() {
    return value == null
        ? List.of()
        : List.of(
            "memory: %s for each process, whose JVM needs at least twice that"
                .formatted(value.text()));
  }
}

package io.evenkeel.origin.stage;

import java.util.Locale;

/**
 * A stage at one moment. Of its {@code threads}, the {@code busy} ones are not waiting for work.
 */
public record StageStatus(
    String name, int queued, int capacity, int threads, int busy, int maxThreads) {
  public String toJson() {
    return String.format(
        Locale.ROOT,
        "\"%s\": {\"queued\": %d, \"capacity\": %d, \"threads\": %d, \"busy\": %d, \"maxThreads\": %d}",
        name,
        queued,
        capacity,
        threads,
        busy,
        maxThreads);
  }
}

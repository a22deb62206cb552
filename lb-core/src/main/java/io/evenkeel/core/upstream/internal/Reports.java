package io.evenkeel.core.upstream.internal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Report;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The latest reported value for each key. One thread writes at a time, and any thread may read. */
public final class Reports {
  private record Entry(Object value, long reportedAt) {}

  private final Map<Key<?>, Entry> latest = new ConcurrentHashMap<>();

  public <T> void put(Key<T> key, T value, long now) {
    latest.put(key, new Entry(requireNonNull(value), now));
  }

  @SuppressWarnings("unchecked") // put pairs each key with a value of its type
  public <T> Optional<Report<T>> get(Key<T> key, long now) {
    return Optional.ofNullable(latest.get(key))
        .map(entry -> Report.of((T) entry.value, Duration.ofNanos(now - entry.reportedAt)));
  }
}

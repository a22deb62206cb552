package io.evenkeel.netty.dns;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one DNS question: records, an answer that there are none, or a failure.
 *
 * @param ttl in seconds; it means nothing without records
 */
record Answer<T>(List<T> records, long ttl, @Nullable String failure) {
  static <T> Answer<T> none() {
    return new Answer<>(List.of(), 0, null);
  }

  static <T> Answer<T> failed(String why) {
    return new Answer<>(List.of(), 0, why);
  }

  boolean found() {
    return !records.isEmpty();
  }

  Answer<T> expiringWithin(long seconds) {
    return new Answer<>(records, Math.min(ttl, seconds), failure);
  }
}

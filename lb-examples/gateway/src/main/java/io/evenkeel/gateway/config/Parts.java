package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Filter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What listeners are built from: the backends, and the counts and keys that must outlive a reload.
 */
public final class Parts {
  /** They come before each HTTP listener's own. */
  final List<Filter> firstFilters;

  private final Map<String, Backend> backends;
  private final Map<String, Object> inherited;
  private final Map<String, Object> kept = new HashMap<>();

  public Parts(Map<String, Backend> backends, List<Filter> firstFilters, @Nullable Parts before) {
    this.firstFilters = firstFilters;
    this.backends = backends;
    this.inherited = before == null ? new HashMap<>() : new HashMap<>(before.kept);
  }

  Backend backend(String pool) {
    return requireNonNull(backends.get(pool));
  }

  /** What had this identity before the reload, or else the fresh one. Each call gets its own. */
  <T> T kept(String identity, Class<T> type, T fresh) {
    String unique = identity;
    while (kept.containsKey(unique)) {
      unique += "+";
    }
    return shared(unique, type, fresh);
  }

  /** The same, but all calls with one identity get one object. */
  <T> T shared(String identity, Class<T> type, T fresh) {
    return type.cast(
        kept.computeIfAbsent(identity, absent -> inherited.getOrDefault(identity, fresh)));
  }

  /** Lets go of what no listener took over. */
  public void dropUnused() {
    inherited.clear();
  }
}

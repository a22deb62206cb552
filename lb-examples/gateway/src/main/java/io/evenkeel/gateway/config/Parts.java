package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.filter.Limiter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What listeners are built from: the backends, and the counts that must outlive a reload. */
public final class Parts {
  private final Map<String, Backend> backends;
  private final Map<String, Limiter> inherited;
  private final Map<String, Limiter> limiters = new HashMap<>();

  public Parts(Map<String, Backend> backends, @Nullable Parts before) {
    this.backends = backends;
    this.inherited = before == null ? new HashMap<>() : new HashMap<>(before.limiters);
  }

  Backend backend(String pool) {
    return requireNonNull(backends.get(pool));
  }

  /** The limiter that had this identity before the reload, or else the fresh one. */
  Limiter limiter(String identity, Limiter fresh) {
    String unique = identity;
    while (limiters.containsKey(unique)) {
      unique += "+";
    }
    Limiter limiter = inherited.getOrDefault(unique, fresh);
    limiters.put(unique, limiter);
    return limiter;
  }

  /** Lets go of the earlier limiters that no listener took over, and so of their counts. */
  public void dropUnusedLimiters() {
    inherited.clear();
  }
}

package io.evenkeel.core.metrics.internal;

import io.micrometer.core.instrument.MeterRegistry;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of several groups with the same names and tags is in one registry: the newest that
 * has not been removed. Thread-safe.
 *
 * <p>Left alone, a registry would keep the older group's meters and ignore the newer's, and
 * removing either group would remove both.
 */
final class MeterOwners {
  /** Binders know nothing of each other, so they meet here. It keeps nothing alive. */
  private static final Map<MeterRegistry, WeakReference<MeterOwners>> BY_REGISTRY =
      new WeakHashMap<>();

  /** Oldest first. They are weak, so that a binder that is replaced need not be closed. */
  private final Map<Object, List<WeakReference<Meters>>> groups = new HashMap<>();

  private MeterOwners() {}

  static MeterOwners of(MeterRegistry registry) {
    synchronized (BY_REGISTRY) {
      WeakReference<MeterOwners> known = BY_REGISTRY.get(registry);
      MeterOwners owners = known == null ? null : known.get();
      if (owners == null) {
        owners = new MeterOwners();
        BY_REGISTRY.put(registry, new WeakReference<>(owners));
      }
      return owners;
    }
  }

  synchronized void add(Object identity, Meters group) {
    List<WeakReference<Meters>> rivals = groups.computeIfAbsent(identity, it -> new ArrayList<>(1));
    rivals.removeIf(rival -> rival.refersTo(null));
    Meters replaced = newest(rivals);
    if (replaced != null) {
      replaced.unregister();
    }
    rivals.add(new WeakReference<>(group));
    group.register();
  }

  synchronized void remove(Object identity, Meters group) {
    List<WeakReference<Meters>> rivals = groups.getOrDefault(identity, new ArrayList<>());
    boolean registered = group.equals(newest(rivals));
    rivals.removeIf(rival -> rival.refersTo(group) || rival.refersTo(null));
    Meters next = newest(rivals);
    if (registered) {
      group.unregister();
    }
    if (next == null) {
      groups.remove(identity);
    } else if (registered) {
      next.register();
    }
  }

  private static @Nullable Meters newest(List<WeakReference<Meters>> rivals) {
    return rivals.stream()
        .map(WeakReference::get)
        .filter(Objects::nonNull)
        .reduce((older, newer) -> newer)
        .orElse(null);
  }
}

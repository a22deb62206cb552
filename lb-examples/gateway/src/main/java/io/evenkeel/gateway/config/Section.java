package io.evenkeel.gateway.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A mapping with a fixed set of keys. */
final class Section {
  private final Place place;
  private final Map<String, Value> values = new LinkedHashMap<>();

  /** An unknown key may be a known one misspelt, and is then the cause of whatever is missing. */
  private @Nullable ConfigException unknownKey;

  Section(Value mapping, List<String> keys) {
    place = mapping.place();
    for (Value.Field field : mapping.entries()) {
      if (!keys.contains(field.key())) {
        unknownKey = field.place().error(Suggestions.unknown("key", field.key(), keys));
        place.source().report(unknownKey);
      } else {
        values.put(field.key(), field.value());
      }
    }
  }

  Optional<Value> optional(String key) {
    return Optional.ofNullable(values.get(key));
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  Value required(String key) {
    return optional(key).orElseThrow(() -> incomplete(place.error("'" + key + "' is missing")));
  }

  /**
   * What to throw when a key is missing: this error, unless one that explains it has been reported.
   */
  ConfigException incomplete(ConfigException error) {
    return unknownKey == null ? error : unknownKey;
  }

  /** Reads each entry of a list. Those that are wrong are reported, and left out. */
  <T> List<T> each(String key, Function<Value, T> reader) {
    return list(key).stream()
        .flatMap(item -> place.source().attempt(() -> reader.apply(item)).stream())
        .toList();
  }

  /**
   * Reads the key's value, if there is one. If it is wrong, that is reported and the result is
   * empty.
   */
  <T> Optional<T> read(String key, Function<Value, T> reader) {
    return optional(key)
        .flatMap(value -> place.source().attempt(() -> value.blame(() -> reader.apply(value))));
  }

  /** A nested section, which is empty if its key is absent. */
  Section section(String key, String... keys) {
    return optional(key).orElse(new Value.Scalar(place, "")).section(keys);
  }

  List<Value> list(String key) {
    return optional(key).map(Value::list).orElse(List.of());
  }

  /** Hands the key's value, if there is one, to a builder's method. */
  <T> Section set(String key, Function<Value, T> reader, Function<T, ?> setter) {
    read(key, value -> Optional.ofNullable(setter.apply(reader.apply(value))));
    return this;
  }

  /** Refuses keys that would do nothing here. */
  void forbid(String why, String... keys) {
    for (String key : keys) {
      Value value = values.get(key);
      if (value != null) {
        throw incomplete(value.error("'" + key + "' " + why));
      }
    }
  }

  /** A line for each key but these, for {@code --check}. */
  List<String> describeExcept(String... keys) {
    List<String> described = List.of(keys);
    return values.entrySet().stream()
        .filter(entry -> !described.contains(entry.getKey()))
        .map(entry -> "  " + entry.getKey() + ": " + entry.getValue().written())
        .toList();
  }

  /** The same for sections that say the same, in whatever order. It is not for showing. */
  String identity() {
    return new TreeMap<>(values).toString();
  }
}

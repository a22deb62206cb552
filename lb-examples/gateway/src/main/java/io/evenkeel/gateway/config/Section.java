package io.evenkeel.gateway.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A mapping with a fixed set of keys. */
final class Section {
  private final Place place;
  private final Map<String, Value> values = new LinkedHashMap<>();

  Section(Value mapping, List<String> keys) {
    place = mapping.place();
    for (Value.Field field : mapping.entries()) {
      if (!keys.contains(field.key())) {
        throw field.place().error(Suggestions.unknown("key", field.key(), keys));
      }
      values.put(field.key(), field.value());
    }
  }

  Optional<Value> optional(String key) {
    return Optional.ofNullable(values.get(key));
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  Value required(String key) {
    return optional(key).orElseThrow(() -> place.error("'" + key + "' is missing"));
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
    optional(key).ifPresent(value -> value.blame(() -> setter.apply(reader.apply(value))));
    return this;
  }

  /** Refuses keys that would do nothing here. */
  void forbid(String why, String... keys) {
    for (String key : keys) {
      Value value = values.get(key);
      if (value != null) {
        throw value.error("'" + key + "' " + why);
      }
    }
  }

  /** A line for each key but these, for {@code --check}. */
  List<String> describeExcept(String... keys) {
    List<String> described = List.of(keys);
    return values.entrySet().stream()
        .filter(entry -> !described.contains(entry.getKey()))
        .map(entry -> "  " + entry.getKey() + ": " + entry.getValue())
        .toList();
  }
}

package io.evenkeel.gateway.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A piece of a file, which knows where it stands and reads itself as the type that is wanted. */
sealed interface Value {
  Place place();

  /**
   * The form to show. Unlike {@code toString}, it has variables' names in place of their values.
   */
  String written();

  /** The values of the variables in it. */
  List<String> secrets();

  /**
   * An empty text stands for no value at all.
   *
   * @param written the text before its variables were filled in
   * @param secrets the values of those variables
   */
  record Scalar(Place place, String raw, String written, List<String> secrets) implements Value {
    Scalar(Place place, String raw) {
      this(place, raw, raw, List.of());
    }

    @Override
    public String toString() {
      return raw;
    }
  }

  record Sequence(Place place, List<Value> items) implements Value {
    @Override
    public String written() {
      return items.stream().map(Value::written).toList().toString();
    }

    @Override
    public List<String> secrets() {
      return items.stream().flatMap(item -> item.secrets().stream()).toList();
    }

    @Override
    public String toString() {
      return items.toString();
    }
  }

  record Mapping(Place place, Map<String, Field> fields) implements Value {
    @Override
    public String written() {
      return fields.values().stream()
          .map(field -> field.key + ": " + field.value.written())
          .collect(joining(", ", "{", "}"));
    }

    @Override
    public List<String> secrets() {
      return fields.values().stream().flatMap(field -> field.value.secrets().stream()).toList();
    }

    @Override
    public String toString() {
      return fields.values().stream().map(Field::toString).collect(joining(", ", "{", "}"));
    }
  }

  /** A key, with the place of the key. */
  record Field(Place place, String key, Value value) {
    @Override
    public String toString() {
      return key + ": " + value;
    }
  }

  default ConfigException error(String cause) {
    return place().error(Variables.conceal(cause, secrets()));
  }

  default void warn(String cause) {
    place().warn(Variables.conceal(cause, secrets()));
  }

  default boolean isBlank() {
    return this instanceof Scalar scalar && scalar.raw.isBlank();
  }

  /** Runs a step that uses this value, and blames the value if the library refuses it. */
  default <T> T blame(Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException refused) {
      throw error(requireNonNullElse(refused.getMessage(), "the value is not allowed"));
    }
  }

  /** The text exactly as given, which may be empty. */
  default String rawText() {
    if (!(this instanceof Scalar scalar)) {
      throw error(
          "expected one value here, not a "
              + (this instanceof Mapping ? "mapping; quote text that begins with {" : "list"));
    }
    if (scalar.raw.indexOf('\uFFFD') >= 0) {
      throw error("this value has bytes that are not UTF-8; save the file as UTF-8");
    }
    return scalar.raw;
  }

  default String text() {
    if (isBlank()) {
      throw error("a value is missing here");
    }
    return rawText().strip();
  }

  /** Text that is matched with other text of the file, however an editor composed its accents. */
  default String name() {
    return Normalizer.normalize(text(), Normalizer.Form.NFC);
  }

  /** HTTP would allow {@code get} and {@code GET|POST}, as methods that no client sends. */
  default String method() {
    if (!text().matches("[A-Z0-9_-]+")) {
      throw error("expected one method in capitals, such as GET, not " + Place.quoted(text()));
    }
    return text();
  }

  /** A name, under a key that could be mistaken for a switch. */
  default String textOtherThanFlag(String expected) {
    if (text().matches("(?i)true|false|yes|no|on|off|none")) {
      throw error("expected " + expected + ", not " + Place.quoted(text()));
    }
    return text();
  }

  /** A placeholder that nothing has filled in would be a secret that anyone can guess. */
  default String secret() {
    if (secrets().isEmpty() && text().matches("\\$\\{.*}|\\{\\{.*}}|\\$[A-Z_]+")) {
      throw error("this is not expanded; write the secret itself, ${env:NAME} or ${file:PATH}");
    }
    return text();
  }

  default int integer() {
    if (!text().matches("[-+]?[0-9]{1,9}")) {
      throw error("expected a whole number under a billion, not " + Place.quoted(text()));
    }
    return Integer.parseInt(text());
  }

  default double number() {
    if (!text().matches("[-+]?([0-9]{1,9}(\\.[0-9]{1,9})?|\\.[0-9]{1,9})")) {
      throw error("expected a number such as 0.5, not " + Place.quoted(text()));
    }
    return Double.parseDouble(text());
  }

  default boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error("expected true or false, not " + Place.quoted(text()));
    };
  }

  default Duration duration() {
    return blame(() -> Durations.parse(text()));
  }

  default long size() {
    return blame(() -> Sizes.parse(text()));
  }

  /** A file, relative to the one that names it. */
  default Path path() {
    if (text().startsWith("~/")) {
      throw error("'~' is not expanded; write the whole path");
    }
    return blame(() -> Path.of(place().source().name).resolveSibling(text()));
  }

  /** A name by itself, or a mapping from one name to its settings. */
  default Field choice(String what) {
    if (this instanceof Scalar) {
      return new Field(place(), secrets().isEmpty() ? text() : written(), new Scalar(place(), ""));
    }
    if (entries().size() != 1) {
      throw error("each entry names exactly one " + what + "; begin the next with its own '-'");
    }
    return entries().iterator().next();
  }

  /** One of these words, in any case. */
  default String oneOf(String what, Collection<String> words) {
    String word = text().toLowerCase(Locale.ROOT);
    if (!words.contains(word)) {
      throw error(Suggestions.unknown(what, text(), words));
    }
    return word;
  }

  /** A list; a lone value counts as a list of one, and no value as an empty one. */
  default List<Value> list() {
    return this instanceof Sequence sequence
        ? sequence.items
        : isBlank() ? List.of() : List.of(this);
  }

  default List<String> texts() {
    return list().stream().map(Value::text).toList();
  }

  /** A mapping whose keys are the operator's own. */
  default Collection<Field> entries() {
    if (this instanceof Mapping mapping) {
      return mapping.fields.values();
    }
    if (isBlank()) {
      return List.of();
    }
    String found = this instanceof Scalar scalar ? Place.quoted(scalar.raw) : "a list";
    throw error("expected 'key: value' pairs here, not " + found);
  }

  /** The value under a key, for a second look at a mapping that has been read. */
  default Optional<Value> get(String key) {
    return this instanceof Mapping mapping
        ? Optional.ofNullable(mapping.fields.get(key)).map(Field::value)
        : Optional.empty();
  }

  /** The same as a list, which is empty if the key is absent. */
  default List<Value> all(String key) {
    return get(key).map(Value::list).orElse(List.of());
  }

  /** A mapping that may have only these keys. */
  default Section section(String... keys) {
    return new Section(this, List.of(keys));
  }
}

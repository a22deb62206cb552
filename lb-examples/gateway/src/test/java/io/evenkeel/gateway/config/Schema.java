package io.evenkeel.gateway.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Makes the JSON Schema from what the parser says that it takes in each place. */
final class Schema {
  final Slot root = new Slot("gateway");

  private final Map<Set<String>, Definition> definitions = new LinkedHashMap<>();

  /** Sections with the same keys are one definition, wherever they stand. */
  private record Definition(String name, Map<String, Slot> keys) {}

  /** The place of one value. */
  final class Slot {
    private final String name;
    private final Set<String> words = new TreeSet<>();

    /** The routes of a TCP listener have other keys than those of an HTTP one. */
    private final List<Definition> alternatives = new ArrayList<>();

    /** The one that the sample in hand uses. */
    private Definition section;

    private Slot underAnyKey;

    private Slot(String name) {
      this.name = name;
    }

    void takesWords(Set<String> known) {
      words.addAll(known);
    }

    void takesKeys(Set<String> known) {
      if (!known.isEmpty()) {
        section = definitions.computeIfAbsent(known, absent -> define(known));
        if (alternatives.stream().noneMatch(it -> it.name.equals(section.name))) {
          alternatives.add(section);
        }
      }
    }

    private Definition define(Set<String> known) {
      String unique = name;
      for (int count = 2; isTaken(unique); count++) {
        unique = name + "-" + count;
      }
      Map<String, Slot> keys = new TreeMap<>();
      known.forEach(key -> keys.put(key, new Slot(key)));
      return new Definition(unique, keys);
    }

    Slot under(String key) {
      if (section != null) {
        return section.keys.get(key);
      }
      underAnyKey = underAnyKey == null ? new Slot(name) : underAnyKey;
      return underAnyKey;
    }

    /**
     * Words are only examples, since a variable may stand for one. A lone value may stand for a
     * list.
     */
    @Override
    public String toString() {
      List<String> parts = new ArrayList<>();
      if (section != null) {
        parts.add("\"anyOf\": " + alternatives.stream().map(Schema::reference).toList());
      } else if (underAnyKey != null && underAnyKey.section != null) {
        parts.add("\"additionalProperties\": " + reference(underAnyKey.section));
      }
      if (!words.isEmpty()) {
        parts.add(words.stream().collect(Collectors.joining("\", \"", "\"examples\": [\"", "\"]")));
      }
      return "{" + String.join(", ", parts) + "}";
    }
  }

  private boolean isTaken(String name) {
    return definitions.values().stream().anyMatch(it -> it.name.equals(name));
  }

  private static String reference(Definition definition) {
    return "{\"$ref\": \"#/definitions/" + definition.name + "\"}";
  }

  private static String json(Definition definition) {
    return """
        "%s": {"additionalProperties": false, "items": %s, "properties": {
        %s
        }}"""
        .formatted(
            definition.name,
            reference(definition),
            definition.keys.entrySet().stream()
                .map(key -> "  \"" + key.getKey() + "\": " + key.getValue())
                .collect(Collectors.joining(",\n")));
  }

  @Override
  public String toString() {
    return """
        {
          "$schema": "http://json-schema.org/draft-07/schema#",
          "title": "The Evenkeel gateway's configuration",
          "allOf": [%s],
          "definitions": {
        %s  }
        }
        """
        .formatted(
            reference(root.section),
            definitions.values().stream()
                .map(Schema::json)
                .collect(Collectors.joining(",\n"))
                .indent(4));
  }
}

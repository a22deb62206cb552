package io.evenkeel.gateway.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds values from the YAML parser's events, so that a bomb is refused before it has grown. */
final class Yaml {
  static final int DEEPEST = 32;

  /** Counted with every alias written out. */
  static final int MOST_VALUES = 200_000;

  private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

  private static final Pattern HARMLESS_TAG =
      Pattern.compile("tag:yaml\\.org,2002:(str|int|float|bool|null|seq|map|merge)");

  private static final Pattern CURLY_QUOTED = Pattern.compile("(?s)[“„‘].*[”“’]");

  private record Anchored(Value value, int values, long characters) {}

  private final Source source;
  private final Iterator<Event> events;
  private final Map<Anchor, Anchored> anchors = new HashMap<>();
  private int values;
  private long characters;
  private int line = 1;

  private Yaml(Source source, String text) {
    this.source = source;
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            // The parser copies a long token once per buffer, so the buffer grows with the file.
            .setBufferSize(Math.max(4096, text.length() / 16))
            .build();
    this.events = new Parse(settings).parseString(text).iterator();
  }

  static Value parse(String file, String text) {
    Source source = new Source(file);
    return source.collect(() -> parse(source, text));
  }

  private static Value parse(Source source, String text) {
    Yaml yaml = new Yaml(source, text);
    try {
      return yaml.document();
    } catch (MarkedYamlEngineException malformed) {
      throw yaml.malformed(
          malformed,
          text.contains("\u00A0")
              ? "; the file has no-break spaces, which YAML does not take for spaces"
              : String.valueOf(malformed.getProblem()).endsWith("but got {")
                  ? "; quote text that has braces"
                  : "");
    } catch (ReaderException forbidden) {
      int at = Math.max(0, text.indexOf(forbidden.getCodePoint()));
      throw source
          .at((int) text.substring(0, at + 1).lines().count())
          .error("YAML forbids the character U+%04X".formatted(forbidden.getCodePoint()));
    } catch (YamlEngineException | NumberFormatException malformed) {
      throw yaml.here().error("this is not YAML: " + malformed.getMessage());
    }
  }

  private ConfigException malformed(MarkedYamlEngineException failure, String hint) {
    line = failure.getProblemMark().map(Yaml::lineOf).orElse(line);
    String context =
        failure
            .getContextMark()
            .filter(mark -> lineOf(mark) != line)
            .map(mark -> " (" + failure.getContext() + " from line " + lineOf(mark) + ")")
            .orElse("");
    return here().error("this is not YAML: " + failure.getProblem() + context + hint);
  }

  private Value document() {
    Value document = null;
    while (events.hasNext()) {
      if (next() instanceof NodeEvent start) {
        Value value = value(start, 1, false);
        if (document != null && !value.isBlank()) {
          throw value.error("a second YAML document begins here; the file takes one");
        }
        document = value.isBlank() ? document : value;
      }
    }
    if (document == null) {
      throw source.at(1).error("the file is empty");
    }
    return document;
  }

  private Value value(NodeEvent start, int depth, boolean isKey) {
    Place place = here();
    if (depth > DEEPEST) {
      throw place.error("the file is nested more than " + DEEPEST + " deep");
    }
    if (start instanceof AliasEvent alias) {
      Anchored anchored = anchors.get(alias.getAlias());
      if (anchored == null) {
        throw place.error(
            "the alias *" + alias.getAlias() + " has no anchor; quote text that begins with *");
      }
      count(anchored.values, anchored.characters);
      return anchored.value;
    }
    refuseForeignTag(start);
    int valuesBefore = values;
    long charactersBefore = characters;
    count(1, start instanceof ScalarEvent scalar ? scalar.getValue().length() : 0);
    Value value =
        switch (start.getEventId()) {
          case SequenceStart -> new Value.Sequence(place, children(depth, false));
          case MappingStart -> mapping(place, children(depth, true));
          default -> scalar(place, (ScalarEvent) start, isKey);
        };
    Anchored anchored = new Anchored(value, values - valuesBefore, characters - charactersBefore);
    start.getAnchor().ifPresent(anchor -> anchors.put(anchor, anchored));
    return value;
  }

  /** Other tools give {@code !include} or {@code !env} a meaning; ignoring one would misread it. */
  private void refuseForeignTag(NodeEvent start) {
    Optional<String> tag =
        start instanceof ScalarEvent scalar
            ? scalar.getTag()
            : ((CollectionStartEvent) start).getTag();
    if (tag.isPresent() && !HARMLESS_TAG.matcher(tag.get()).matches()) {
      throw here()
          .error(
              "the tag "
                  + Place.quoted(tag.get())
                  + " means nothing here; quote text that begins with !");
    }
  }

  private Value scalar(Place place, ScalarEvent event, boolean isKey) {
    if (event.isPlain() && CURLY_QUOTED.matcher(event.getValue()).matches()) {
      throw place.error("YAML does not take curly quotes for quotes; write \" or '");
    }
    boolean isNull = event.isPlain() && NULLS.contains(event.getValue());
    if (isKey || !event.getValue().contains("${")) {
      return new Value.Scalar(place, isNull ? "" : event.getValue());
    }
    Value.Scalar filled = Variables.fill(place, event.getValue());
    count(0, filled.secrets().stream().mapToLong(String::length).sum());
    return filled;
  }

  private List<Value> children(int depth, boolean hasKeys) {
    List<Value> children = new ArrayList<>();
    while (next() instanceof NodeEvent start) {
      children.add(value(start, depth + 1, hasKeys && children.size() % 2 == 0));
    }
    return children;
  }

  private static Value mapping(Place place, List<Value> keysAndValues) {
    Map<String, Value.Field> fields = new LinkedHashMap<>();
    List<Value> merged = new ArrayList<>();
    for (int at = 0; at < keysAndValues.size(); at += 2) {
      Value key = keysAndValues.get(at);
      Value.Field field = new Value.Field(key.place(), key.name(), keysAndValues.get(at + 1));
      if (field.key().equals("<<")) {
        merged.addAll(field.value().list());
        continue;
      }
      Value.Field earlier = fields.put(field.key(), field);
      if (earlier != null) {
        throw key.error(
            Place.quoted(field.key()) + " is already set on line " + earlier.place().line());
      }
    }
    merged.forEach(base -> base.entries().forEach(field -> fields.putIfAbsent(field.key(), field)));
    return new Value.Mapping(place, fields);
  }

  private void count(int moreValues, long moreCharacters) {
    values += moreValues;
    characters += moreCharacters;
    if (values > MOST_VALUES || characters > ConfigFile.LARGEST) {
      throw here()
          .error(
              "with its aliases written out and its variables filled in, the file exceeds 200,000 values or 4 MiB");
    }
  }

  private Event next() {
    Event event = events.next();
    line = event.getStartMark().map(Yaml::lineOf).orElse(line);
    return event;
  }

  private Place here() {
    return source.at(line);
  }

  private static int lineOf(Mark mark) {
    return mark.getLine() + 1;
  }
}

package io.evenkeel.gateway.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.evenkeel.netty.testing.Pki;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Finds what the gateway knows by putting a wrong word in each place of each sample, and reading
 * the choices from its message. So a new key needs no entry here, only a sample and the manual.
 */
class KeptKeysTest {
  private static final String WRONG = "?";
  private static final Pattern CHOICES =
      Pattern.compile("unknown (?!pool )[a-z ]+ '\\?'.*?\\(known: (.*)\\)");

  /** For each set of keys or words that may stand in some place, those that the samples use. */
  private static final Map<Set<String>, Set<String>> USED = new HashMap<>();

  private static final Schema SCHEMA = new Schema();

  /** Holds the certificates that the samples name. */
  @TempDir static Path folder;

  @BeforeAll
  static void tryEveryPlace() throws Exception {
    Pki pki = new Pki(folder);
    pki.issue("api.test");
    pki.issue("www.test");
    for (Path sample : KeptSamples.all()) {
      if (sample.toString().endsWith(".yaml")) {
        visit(
            Yaml.parse(nameBesideTheCertificates(sample), ConfigFile.text(sample)),
            file -> file,
            SCHEMA.root);
      }
    }
  }

  private static String nameBesideTheCertificates(Path sample) {
    return folder.resolve(sample.getFileName()).toString();
  }

  /** The operator gives the whole file, with its argument in this value's place. */
  private static void visit(Value value, UnaryOperator<Value> fileWith, Schema.Slot slot) {
    Place place = value.place();
    Value word = new Value.Scalar(place, WRONG);
    Value key = new Value.Mapping(place, Map.of(WRONG, new Value.Field(place, WRONG, word)));
    Set<String> keys = choicesIn(fileWith.apply(key));
    Set<String> usedKeys = usedAmong(keys);
    slot.takesKeys(keys);
    if (value instanceof Value.Scalar scalar) {
      Set<String> words = choicesIn(fileWith.apply(word));
      usedAmong(words).add(scalar.raw());
      slot.takesWords(words);
    } else if (value instanceof Value.Mapping mapping) {
      usedKeys.addAll(mapping.fields().keySet());
      for (Value.Field field : mapping.entries()) {
        visit(
            field.value(),
            other -> {
              Map<String, Value.Field> fields = withoutTls(mapping);
              fields.put(field.key(), new Value.Field(field.place(), field.key(), other));
              return fileWith.apply(new Value.Mapping(place, fields));
            },
            slot.under(field.key()));
      }
    } else {
      value
          .list()
          .forEach(
              item ->
                  visit(
                      item,
                      other -> fileWith.apply(new Value.Sequence(place, List.of(other))),
                      slot));
    }
  }

  /** Loading keys is slow, and decides nothing about the places beside them. */
  private static Map<String, Value.Field> withoutTls(Value.Mapping mapping) {
    Map<String, Value.Field> fields = new LinkedHashMap<>(mapping.fields());
    fields.remove("tls");
    fields.replaceAll(
        (key, field) ->
            field.value() instanceof Value.Mapping inner
                ? new Value.Field(
                    field.place(), key, new Value.Mapping(inner.place(), withoutTls(inner)))
                : field);
    return fields;
  }

  /** Empty if the place takes free text. */
  private static Set<String> choicesIn(Value file) {
    Throwable refusal = catchThrowable(() -> GatewayPlan.of(file));
    Matcher choices = CHOICES.matcher(String.valueOf(refusal));
    return choices.find() ? Set.of(choices.group(1).split(", ")) : Set.of();
  }

  private static Set<String> usedAmong(Set<String> known) {
    return known.isEmpty()
        ? new HashSet<>()
        : USED.computeIfAbsent(known, unused -> new TreeSet<>());
  }

  @Test
  void theSchemaHasWhatTheParserTakes() throws IOException {
    Path made = Files.writeString(Path.of("target/gateway.schema.json"), SCHEMA.toString());
    assertThat(Path.of("gateway.schema.json"))
        .as("if the change is meant, copy %s", made)
        .hasSameTextualContentAs(made);
  }

  @Test
  void theSamplesUseEveryKeyAndWord() {
    assertThat(USED.keySet())
        .anyMatch(known -> known.contains("body-contains"))
        .anyMatch(known -> known.contains("peak-ewma"))
        .anyMatch(known -> known.contains("client-ca"))
        .anyMatch(known -> known.contains("optional"))
        .anyMatch(known -> known.contains("verify"));
    USED.forEach(
        (known, used) ->
            assertThat(used).as("used in %s", KeptSamples.FOLDER).hasSameElementsAs(known));
  }

  @Test
  void theReferenceNamesEveryKeyAndWord() throws IOException {
    String page = Files.readString(Path.of("../../docs/gateway.md"));
    List<String> words = List.of(page.split("[^\\w-]+"));
    assertThat(USED.keySet().stream().flatMap(Set::stream).filter(known -> !words.contains(known)))
        .as("missing from docs/gateway.md")
        .isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("io.evenkeel.gateway.config.KeptSamples#all")
  void checkSaysWhatItAlwaysSaid(Path sample) throws IOException {
    GatewayPlan plan = ConfigFile.parse(nameBesideTheCertificates(sample), ConfigFile.text(sample));
    assertThat(plan.describe().stream().map(line -> line.replace(folder + File.separator, "")))
        .containsExactlyElementsOf(Files.readAllLines(Path.of(sample + ".meaning")));
  }
}

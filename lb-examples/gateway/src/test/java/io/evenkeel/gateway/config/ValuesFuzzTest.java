package io.evenkeel.gateway.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Durations, sizes and statuses have their stated values, and YAML is read or refused by line. */
public class ValuesFuzzTest {

  private static final Pattern QUANTITY = Pattern.compile("([0-9.]+) ?([a-zA-Z]*)");
  private static final Map<String, Double> NANOS =
      Map.of("", 0.0, "ms", 1e6, "s", 1e9, "m", 6e10, "h", 3.6e12, "d", 8.64e13);
  private static final Map<String, Double> BYTES =
      Map.ofEntries(
          entry("", 1.0),
          entry("b", 1.0),
          entry("kb", 1e3),
          entry("mb", 1e6),
          entry("gb", 1e9),
          entry("kib", 0x1p10),
          entry("mib", 0x1p20),
          entry("gib", 0x1p30),
          entry("k", 0x1p10),
          entry("m", 0x1p20),
          entry("g", 0x1p30));

  static List<String> seeds() {
    return List.of(
        "0",
        "1.5s",
        "500 ms",
        "87600h",
        "1d",
        "1h30m",
        "1m 5ms",
        "10M",
        "0.000001m",
        "64KiB",
        "1.25 MB",
        "999999999999999gib",
        "512 b",
        "200 - 204",
        "4xx",
        "a: &b {c: [1, ~, \"\\u00e9\"]}\nd:\n  <<: *b\n  e: |\n    text\n",
        "%YAML 1.2\n---\n- !!str a\n- ? b\n  : 'c'\n...\n");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    // No input may have a file read.
    String text = new String(input, UTF_8).replace("file", "");
    Value value = new Value.Scalar(new Source("a").at(1), text);
    unlessRefused(value::duration).ifPresent(it -> assertAmount(it.toNanos(), text, NANOS));
    unlessRefused(value::size).ifPresent(it -> assertAmount(it, text, BYTES));
    unlessRefused(() -> Statuses.of(value)).ifPresent(it -> assertStatuses(it, text.strip()));
    assertThat(unlessRefused(() -> Yaml.parse("a", text.replaceAll("\r\n?|\n", "\r\n")).toString()))
        .isEqualTo(unlessRefused(() -> Yaml.parse("a", text.replaceAll("\r\n?", "\n")).toString()));
  }

  private static void assertAmount(long amount, String text, Map<String, Double> units) {
    double exact =
        QUANTITY
            .matcher(text.strip())
            .results()
            .mapToDouble(
                part ->
                    Double.parseDouble(part.group(1))
                        * units.get(part.group(2).toLowerCase(Locale.ROOT)))
            .sum();
    assertThat((double) amount).isCloseTo(Math.min(exact, 0x1p63), within(1 + amount * 1e-15));
  }

  private static void assertStatuses(IntPredicate statuses, String text) {
    int first = Integer.parseInt(text.substring(0, 3).replaceAll("[xX]", "0"));
    int last = Integer.parseInt(text.substring(text.length() - 3).replaceAll("[xX]", "9"));
    assertThat(IntStream.range(0, 1000).filter(statuses).toArray())
        .isEqualTo(IntStream.rangeClosed(first, last).toArray());
  }

  private static <T> Optional<T> unlessRefused(Supplier<T> reading) {
    try {
      return Optional.of(reading.get());
    } catch (ConfigException refused) {
      assertThat(refused.getMessage()).matches("(a:([1-9][0-9]*:)? \\P{Cc}+\\n?)+");
      return Optional.empty();
    }
  }
}

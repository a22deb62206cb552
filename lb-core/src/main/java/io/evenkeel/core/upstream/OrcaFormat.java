package io.evenkeel.core.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.internal.Protobuf;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the load reports of ORCA (Open Request Cost Aggregation) in each of its forms. Every form
 * becomes the flat names of the text form, such as {@code named_metrics.queue}.
 */
final class OrcaFormat {
  /** The pool keeps each member's latest report outside the memory budget, so it must be small. */
  private static final int LONGEST = 4096;

  /** The fields of {@code xds.data.orca.v3.OrcaLoadReport}, by their numbers. */
  private static final Map<Integer, String> NUMBERS =
      Map.of(
          1, "cpu_utilization",
          2, "mem_utilization",
          6, "rps_fractional",
          7, "eps",
          9, "application_utilization");

  private static final Map<Integer, String> MAPS =
      Map.of(4, "request_cost", 5, "utilization", 8, "named_metrics");

  /**
   * One member of a JSON object whose value is a number, quoted or not, or else opens an object.
   */
  private static final Pattern JSON_MEMBER =
      Pattern.compile("\\s*+\"([^\"]*+)\"\\s*+:\\s*+(?:\\{|\"?+([^\\s\",{}]++)\"?+)");

  private static final Pattern JSON_SEPARATOR = Pattern.compile("\\s*+(\\})?+\\s*+,?+");
  private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

  private OrcaFormat() {}

  static @Nullable Map<String, Double> parse(String value) {
    if (value.length() > LONGEST) {
      return null;
    }
    Map<String, Double> metrics = new HashMap<>();
    int space = value.indexOf(' ');
    String body = value.substring(space + 1).strip();
    try {
      boolean wellFormed =
          switch (value.substring(0, Math.max(0, space))) {
            case "TEXT" -> readText(body, metrics);
            case "JSON" -> readJson(body, metrics);
            case "BIN" -> readBinary(body, metrics);
            default -> false;
          };
      return wellFormed ? metrics : null;
    } catch (IllegalArgumentException notANumberOrBase64) {
      return null;
    }
  }

  /** Envoy takes a colon in place of the equals sign too. */
  private static boolean readText(String text, Map<String, Double> metrics) {
    for (String pair : text.split(",", -1)) {
      int mark = pair.indexOf('=') >= 0 ? pair.lastIndexOf('=') : pair.lastIndexOf(':');
      if (mark > 0) {
        metrics.put(pair.substring(0, mark).strip(), Double.valueOf(pair.substring(mark + 1)));
      } else if (!pair.isBlank()) {
        return false;
      }
    }
    return true;
  }

  /** The message holds only numbers and maps of numbers, which needs no JSON library. */
  private static boolean readJson(String json, Map<String, Double> metrics) {
    if (!json.startsWith("{") || !json.endsWith("}")) {
      return false;
    }
    Matcher matcher = JSON_MEMBER.matcher(json);
    int end = json.length() - 1;
    String map = "";
    for (int at = 1; at < end; at = matcher.end()) {
      if (!matcher.usePattern(JSON_MEMBER).region(at, end).lookingAt()) {
        return false;
      }
      String name = map.isEmpty() ? snakeCase(matcher.group(1)) : map + matcher.group(1);
      String number = matcher.group(2);
      if (number == null) {
        map = name + ".";
      } else if (!number.equals("null")) {
        metrics.put(name, Double.valueOf(number));
      }
      matcher.region(matcher.end(), end).usePattern(JSON_SEPARATOR).lookingAt();
      map = matcher.group(1) == null ? map : "";
    }
    return map.isEmpty();
  }

  /** Protobuf's JSON printers write {@code cpuUtilization} unless they are told otherwise. */
  private static String snakeCase(String name) {
    return CAPITAL.matcher(name).replaceAll("_$0").toLowerCase(Locale.ROOT);
  }

  private static boolean readBinary(String base64, Map<String, Double> metrics) {
    return Protobuf.read(
        ByteBuffer.wrap(Base64.getDecoder().decode(base64)),
        new Protobuf.Fields() {
          @Override
          public void onDouble(int field, double value) {
            if (NUMBERS.containsKey(field)) {
              metrics.put(NUMBERS.get(field), value);
            }
          }

          @Override
          public void onBytes(int field, ByteBuffer value) {
            MapEntry entry = new MapEntry();
            if (MAPS.containsKey(field) && Protobuf.read(value, entry)) {
              metrics.put(MAPS.get(field) + "." + entry.key, entry.value);
            }
          }
        });
  }

  private static final class MapEntry implements Protobuf.Fields {
    String key = "";
    double value;

    @Override
    public void onBytes(int field, ByteBuffer bytes) {
      key = field == 1 ? UTF_8.decode(bytes).toString() : key;
    }

    @Override
    public void onDouble(int field, double number) {
      value = field == 2 ? number : value;
    }
  }
}

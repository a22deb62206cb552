package io.evenkeel.gateway.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.http.exchange.Filter;
import io.netty.util.NetUtil;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** How an exchange becomes a line of the access log. Immutable. */
public final class AccessFormat {
  public static final String HEADER = "header.";

  /** Each gives a text, a number or a flag, or nothing where it does not apply. */
  private static final Map<String, Function<Access, Optional<?>>> READERS = readers();

  /** The names that may be chosen, besides those of headers. Every line also has its time. */
  public static final List<String> FIELDS =
      Stream.concat(Stream.of("listener"), READERS.keySet().stream()).toList();

  public static final AccessFormat USUAL = json(FIELDS);
  public static final AccessFormat COMBINED =
      new AccessFormat(true, List.of(HEADER + "referer", HEADER + "user-agent"));

  private static final Key<Map<String, String>> CAPTURED = Key.named("logged headers");
  private static final DateTimeFormatter COMMON_TIME =
      DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.US).withZone(ZoneOffset.UTC);

  private final boolean combined;
  private final List<String> fields;

  private AccessFormat(boolean combined, List<String> fields) {
    this.combined = combined;
    this.fields = fields;
  }

  public static AccessFormat json(List<String> fields) {
    return new AccessFormat(false, fields.stream().distinct().toList());
  }

  private static Map<String, Function<Access, Optional<?>>> readers() {
    Map<String, Function<Access, Optional<?>>> all = new LinkedHashMap<>();
    all.put("protocol", access -> Optional.of(access.protocol()));
    all.put("client", access -> access.clientAddress().map(NetUtil::toAddressString));
    all.put("method", Access::method);
    all.put("host", Access::host);
    all.put("target", Access::target);
    all.put("route", access -> Optional.of(access.route()));
    all.put("pool", Access::pool);
    all.put("upstream", access -> access.upstream().map(Upstream::authority));
    all.put("attempts", access -> Optional.of(access.attempts()));
    all.put("hedges", access -> Optional.of(access.hedges()).filter(count -> count > 0));
    all.put(
        "hedgeWon", access -> Optional.of(access.hedgeWon()).filter(won -> access.hedges() > 0));
    all.put("status", access -> access.status().stream().boxed().findAny());
    all.put("bytesReceived", access -> Optional.of(access.bytesReceived()));
    all.put("bytesSent", access -> Optional.of(access.bytesSent()));
    all.put("connectMs", access -> access.timeToConnect().map(AccessFormat::millis));
    all.put("headMs", access -> access.timeToHead().map(AccessFormat::millis));
    all.put("durationMs", access -> Optional.of(millis(access.duration())));
    all.put("failure", Access::failure);
    return all;
  }

  private static BigDecimal millis(Duration time) {
    return BigDecimal.valueOf(time.toNanos() / 1000, 3);
  }

  /** What must run before other filters, to keep the headers that are logged as they came. */
  public List<Filter> filters() {
    List<String> wanted = fields.stream().filter(field -> field.startsWith(HEADER)).toList();
    Filter capture =
        exchange -> {
          Map<String, String> found = new HashMap<>();
          for (String field : wanted) {
            List<String> values = exchange.headers().getAll(field.substring(HEADER.length()));
            if (!values.isEmpty()) {
              found.put(field, String.join(", ", values));
            }
          }
          exchange.setAttribute(CAPTURED, found);
        };
    return wanted.isEmpty() ? List.of() : List.of(capture);
  }

  static Map<String, String> headersOf(Access access) {
    return access.attribute(CAPTURED).orElse(Map.of());
  }

  byte[] line(long epochMillis, String listener, Access access) {
    if (combined) {
      return combinedLine(epochMillis, access).getBytes(UTF_8);
    }
    return JsonLine.of(
        epochMillis,
        json ->
            fields.forEach(
                field ->
                    valueOf(field, listener, access)
                        .ifPresent(value -> write(json, field, value))));
  }

  private static Optional<?> valueOf(String field, String listener, Access access) {
    Function<Access, Optional<?>> reader = READERS.get(field);
    return reader != null
        ? reader.apply(access)
        : Optional.ofNullable(field.equals("listener") ? listener : headersOf(access).get(field));
  }

  private static void write(JsonGenerator json, String field, Object value) {
    json.writeName(field);
    if (value instanceof String text) {
      json.writeString(text);
    } else {
      json.writeRawValue(value.toString());
    }
  }

  private String combinedLine(long epochMillis, Access access) {
    int relayed = access.timeToConnect().isPresent() ? 200 : 502;
    String request =
        access
            .method()
            .map(
                method ->
                    method + " " + access.target().orElse("-") + " " + access.version().orElse("-"))
            .orElse("-");
    return String.join(
            " ",
            access.clientAddress().map(NetUtil::toAddressString).orElse("-"),
            "- -",
            "[" + COMMON_TIME.format(Instant.ofEpochMilli(epochMillis)) + "]",
            quoted(request),
            // nginx writes 499 for a client that left first, and 200 or 502 for a relay.
            String.valueOf(access.status().orElse(access.protocol().equals("tcp") ? relayed : 499)),
            String.valueOf(access.bytesSent()),
            quoted(headersOf(access).getOrDefault(fields.get(0), "-")),
            quoted(headersOf(access).getOrDefault(fields.get(1), "-")))
        + "\n";
  }

  /** Each character of a client's text stands for one byte. */
  private static String quoted(String text) {
    StringBuilder safe = new StringBuilder("\"");
    text.chars()
        .forEach(
            c ->
                safe.append(
                    c < ' ' || c > '~' || c == '"' || c == '\\'
                        ? "\\x%02X".formatted(c)
                        : Character.toString(c)));
    return safe.append('"').toString();
  }

  @Override
  public String toString() {
    return combined ? "in the combined format" : "with the fields " + fields;
  }
}

package io.evenkeel.netty.internal.message;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds one parameter in a target's query, whatever the others hold and however many they are. */
public final class Query {
  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

  private Query() {}

  /** The first such parameter's decoded value; null if there is none, or it is malformed. */
  public static @Nullable String parameter(String target, String name) {
    return encodedValues(target, name).findFirst().map(Query::decode).orElse(null);
  }

  /** Whether any such parameter has this decoded value. */
  public static boolean has(String target, String name, String value) {
    return encodedValues(target, name).anyMatch(encoded -> value.equals(decode(encoded)));
  }

  /** The query as it was sent, without its question mark. It is empty if there is none. */
  public static String of(String target) {
    int fragment = target.indexOf('#');
    String sent = fragment < 0 ? target : target.substring(0, fragment);
    int query = sent.indexOf('?');
    return query < 0 ? "" : sent.substring(query + 1);
  }

  private static Stream<String> encodedValues(String target, String name) {
    return Arrays.stream(of(target).split("&", -1))
        .map(parameter -> parameter.split("=", 2))
        .filter(pair -> name.equals(decode(pair[0])))
        .map(pair -> pair.length == 2 ? pair[1] : "");
  }

  private static @Nullable String decode(String text) {
    return text.indexOf('%') >= 0 && STRAY_PERCENT.matcher(text).find()
        ? null
        : QueryStringDecoder.decodeComponent(text);
  }
}

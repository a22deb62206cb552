package io.evenkeel.netty.internal.message;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds one parameter in a target's query, whatever the others hold and however many they are. */
public final class Query {
  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

  private Query() {}

  /** The first such parameter's decoded value; null if there is none, or it is malformed. */
  public static @Nullable String parameter(String target, String name) {
    int fragment = target.indexOf('#');
    String sent = fragment < 0 ? target : target.substring(0, fragment);
    int query = sent.indexOf('?');
    if (query < 0) {
      return null;
    }
    for (String parameter : sent.substring(query + 1).split("&", -1)) {
      int equals = parameter.indexOf('=');
      if (name.equals(decode(equals < 0 ? parameter : parameter.substring(0, equals)))) {
        return equals < 0 ? "" : decode(parameter.substring(equals + 1));
      }
    }
    return null;
  }

  private static @Nullable String decode(String text) {
    return text.indexOf('%') >= 0 && STRAY_PERCENT.matcher(text).find()
        ? null
        : QueryStringDecoder.decodeComponent(text);
  }
}

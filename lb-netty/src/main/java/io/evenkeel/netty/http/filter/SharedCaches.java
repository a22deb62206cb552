package io.evenkeel.netty.http.filter;

import io.evenkeel.netty.internal.message.Headers;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps a response out of the caches that serve many clients (RFC 9111 3). */
final class SharedCaches {
  private static final Pattern DIRECTIVE = Pattern.compile("(?:[^,\"]++|\"[^\"]*+\")++");

  /** With an argument, {@code private} lets a shared cache store the rest of the response. */
  private static final Pattern ALLOWS_SHARING =
      Pattern.compile("(?is)public|(s-maxage|private)\\s*=.*");

  /** The headers that a CDN or a caching proxy obeys in place of Cache-Control (RFC 9213). */
  private static final Pattern OVERRIDES =
      Pattern.compile("(?i).+-cache-control|surrogate-control|edge-control|x-accel-expires");

  private SharedCaches() {}

  /** The client's own cache may keep the response for as long as it could before. */
  static void exclude(HttpHeaders response) {
    Headers.removeIf(response, name -> OVERRIDES.matcher(name).matches());
    List<String> before =
        response.getAll(HttpHeaderNames.CACHE_CONTROL).stream()
            .flatMap(line -> DIRECTIVE.matcher(line).results())
            .map(directive -> directive.group().strip())
            .filter(directive -> !directive.isEmpty())
            .toList();
    List<String> after = new ArrayList<>(before);
    after.removeIf(ALLOWS_SHARING.asMatchPredicate());
    if (after.stream()
        .noneMatch(it -> it.equalsIgnoreCase("private") || it.equalsIgnoreCase("no-store"))) {
      after.add(0, "private");
    }
    if (!after.equals(before)) {
      response.set(HttpHeaderNames.CACHE_CONTROL, String.join(", ", after));
    }
  }
}

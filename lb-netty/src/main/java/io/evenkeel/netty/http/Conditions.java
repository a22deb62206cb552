package io.evenkeel.netty.http;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PathTemplate;
import io.evenkeel.netty.internal.message.ReservedHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.util.Locale;

/** Parses the conditions of a route, and refuses those that no request could meet. */
final class Conditions {
  private Conditions() {}

  static HostPattern host(String text) {
    HostPattern host = HostPattern.parse(text);
    if (text.equals("*.") || text.startsWith(".") || text.contains("..")) {
      throw new UnmatchableConditionException(
          "the host " + Text.quoted(text), "it has an empty label; subdomains are *.api.test");
    }
    return host;
  }

  static PathTemplate prefix(String text) {
    try {
      return PathTemplate.prefix(text);
    } catch (PathTemplate.BadVariableException malformed) {
      throw new UnmatchableConditionException(
          "this prefix", requireNonNull(malformed.getMessage()));
    }
  }

  static HttpMethod method(String text) {
    HttpMethod method = HttpSyntax.method(text);
    if (method.equals(HttpMethod.CONNECT)) {
      throw new UnmatchableConditionException("CONNECT", "it is refused before routing");
    }
    if (text.contains("|") || text.equals("*")) {
      throw new UnmatchableConditionException(
          "the method " + Text.quoted(text), "give each method by itself, or none for all");
    }
    return method;
  }

  /** Returns the value as it is on the wire. */
  static String headerValue(String name, String value) {
    String octets = HttpSyntax.headerValue(value);
    if (!reachesRoutes(HttpSyntax.token("header name", name), octets)) {
      throw new UnmatchableConditionException(
          "the header " + Text.quoted(name + ": " + value), "it is removed before routing");
    }
    return octets;
  }

  private static boolean reachesRoutes(String name, String value) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "connection", "keep-alive", "proxy-connection" -> false;
      case "te" -> value.equals("trailers");
      case "transfer-encoding" -> value.equals("chunked");
      case "upgrade" -> !value.equalsIgnoreCase("h2c");
      default -> !ReservedHeaders.isForbiddenToProxies(name);
    };
  }
}

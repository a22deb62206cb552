package io.evenkeel.gateway.config;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds nginx's and HAProxy's variables in a value, where they would be sent as they stand. */
final class ForeignVariables {
  private static final Map<String, String> PLACEHOLDERS =
      Map.ofEntries(
          Map.entry("$remote_addr", "{client-address}"),
          Map.entry("%[src]", "{client-address}"),
          Map.entry("$host", "{host}"),
          Map.entry("$server_name", "{host}"),
          Map.entry("$scheme", "{scheme}"),
          Map.entry("$request_uri", "{target}"),
          Map.entry("$uri", "{path}"),
          Map.entry("%[path]", "{path}"),
          Map.entry("$args", "{query}"),
          Map.entry("$query_string", "{query}"),
          Map.entry("$request_method", "{method}"),
          Map.entry("$request_id", "{request-id}"));

  /**
   * A word such as $top is common in headers and queries, so an unknown name needs an underscore.
   */
  private static final Pattern VARIABLE =
      Pattern.compile(
          "\\$(host|scheme|uri|args|[a-z]{1,20}_[a-z_]{1,60})(?![a-z_])|%\\[[^]\\s]{1,60}]");

  private ForeignVariables() {}

  /** Returns the value. */
  static Value warnOf(Value value) {
    Matcher found = VARIABLE.matcher(value.written());
    if (found.find()) {
      value.warn(found.group() + " is sent as it stands; " + remedy(found.group()));
    }
    return value;
  }

  private static String remedy(String variable) {
    if (variable.equals("$proxy_add_x_forwarded_for")) {
      return "leave it out, since the gateway sets X-Forwarded-For itself";
    }
    if (variable.startsWith("$http_")) {
      return "write {header." + variable.substring("$http_".length()).replace('_', '-') + "}";
    }
    if (variable.startsWith("$cookie_")) {
      return "write {cookie." + variable.substring("$cookie_".length()) + "}";
    }
    return "write "
        + PLACEHOLDERS.getOrDefault(variable, "a placeholder, such as {client-address}");
  }
}

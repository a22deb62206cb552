package io.evenkeel.origin.cgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.origin.http.Endpoints;
import io.evenkeel.origin.http.Field;
import io.evenkeel.origin.http.Request;
import io.evenkeel.origin.http.Target;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** A script's whole environment. Nothing of the server's own is in it. */
final class Variables {
  /** Proxy would become HTTP_PROXY, through which many libraries send the script's own requests. */
  private static final Set<String> WITHHELD =
      Set.of(
          "proxy",
          "authorization",
          "proxy-authorization",
          "connection",
          "content-length",
          "content-type",
          "expect",
          "transfer-encoding");

  /** No underscore: X_User would pass for the X-User that a proxy in front vouches for. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[-0-9A-Za-z]+");

  /** Only a jar knows its version. */
  private static final String SOFTWARE =
      "evenkeel-origin/"
          + Objects.requireNonNullElse(
              Variables.class.getPackage().getImplementationVersion(), "unpackaged");

  private Variables() {}

  static Map<String, String> of(Script script, Request request, Endpoints endpoints) {
    Map<String, String> variables = new HashMap<>();
    variables.put("PATH", "/usr/local/bin:/usr/bin:/bin");
    variables.put("GATEWAY_INTERFACE", "CGI/1.1");
    variables.put("SERVER_SOFTWARE", SOFTWARE);
    variables.put("SERVER_PROTOCOL", request.http10() ? "HTTP/1.0" : "HTTP/1.1");
    variables.put("SERVER_NAME", serverName(request, endpoints.server().getAddress()));
    variables.put("SERVER_PORT", Integer.toString(endpoints.server().getPort()));
    variables.put("REMOTE_ADDR", endpoints.client().getAddress().getHostAddress());
    variables.put("REMOTE_HOST", endpoints.client().getAddress().getHostAddress());
    variables.put("REQUEST_METHOD", request.method());
    variables.put("QUERY_STRING", request.target().query());
    addPaths(script, request.target(), variables);
    for (Field field : request.fields().all()) {
      String value = new String(field.value().getBytes(ISO_8859_1), UTF_8);
      if (field.is("Content-Length") || field.is("Transfer-Encoding")) {
        variables.put("CONTENT_LENGTH", Integer.toString(request.content().remaining()));
      } else if (field.is("Content-Type")) {
        variables.put("CONTENT_TYPE", value);
      } else if (!WITHHELD.contains(field.lowerCaseName())
          && PLAIN_NAME.matcher(field.name()).matches()) {
        String separator = field.is("Cookie") ? "; " : ", ";
        variables.merge(
            "HTTP_" + field.name().toUpperCase(Locale.ROOT).replace('-', '_'),
            value,
            (first, second) -> first + separator + second);
      }
    }
    return variables;
  }

  private static void addPaths(Script script, Target target, Map<String, String> variables) {
    List<String> all = target.segments();
    variables.put("SCRIPT_NAME", join(all.subList(0, all.size() - script.extraPath().size())));
    String extra = join(script.extraPath()) + (target.folder() ? "/" : "");
    if (!extra.isEmpty()) {
      variables.put("PATH_INFO", extra);
      variables.put("PATH_TRANSLATED", script.root() + extra);
    }
  }

  private static String join(List<String> segments) {
    return segments.isEmpty() ? "" : "/" + String.join("/", segments);
  }

  private static String serverName(Request request, InetAddress local) {
    if (!request.host().isEmpty()) {
      return request.host();
    }
    return local instanceof Inet6Address
        ? "[" + local.getHostAddress() + "]"
        : local.getHostAddress();
  }
}

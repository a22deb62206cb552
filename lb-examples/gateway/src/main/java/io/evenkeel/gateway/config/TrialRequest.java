package io.evenkeel.gateway.config;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** The request of {@code --check --request}, and what a plan would do with it. */
public record TrialRequest(String method, URI url, HttpHeaders headers) {
  public static TrialRequest parse(String request, List<String> fields) {
    String[] words = request.strip().split("\\s+", 2);
    try {
      URI url = URI.create(words[words.length - 1]);
      if (!String.valueOf(url.getScheme()).matches("(?i)https?") || url.getRawAuthority() == null) {
        throw new IllegalArgumentException("write a whole URL, as in 'GET http://api.test/orders'");
      }
      HttpHeaders headers = new DefaultHttpHeaders();
      for (String field : fields) {
        String[] parts = field.split(":", 2);
        if (parts.length != 2) {
          throw new IllegalArgumentException("write a header as 'NAME: VALUE'");
        }
        headers.add(parts[0].strip(), parts[1].strip());
      }
      if (!headers.contains(HttpHeaderNames.HOST)) {
        headers.set(HttpHeaderNames.HOST, url.getRawAuthority());
      }
      return new TrialRequest(words.length == 2 ? words[0] : "GET", url, headers);
    } catch (IllegalArgumentException wrong) {
      throw new ConfigException(Place.printable("--request: " + wrong.getMessage()));
    }
  }

  String target() {
    return (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
        + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
  }

  /** It is tried on every HTTP listener, since a URL's port need not be the one that is bound. */
  public List<String> explain(GatewayPlan plan) {
    List<String> lines = new ArrayList<>();
    for (ListenerPlan listener : plan.listeners()) {
      lines.add("listener " + listener.bind());
      lines.addAll(
          listener instanceof HttpListenerPlan http
              ? http.explain(this)
              : List.of("  relays TCP, and reads no request"));
    }
    return lines.stream().map(Place::printable).toList();
  }
}

package io.evenkeel.gateway.config;

import io.evenkeel.core.upstream.Upstream;

/** An address to listen on, and where the file says so. Port 0 takes any free port. */
public record Bind(String host, int port, Place place) {
  static Bind of(Value value) {
    String text = value.text();
    if (text.matches("[:*]*[0-9]+")) {
      throw value.error(
          Place.quoted(text) + " names no host; write 127.0.0.1:PORT, or 0.0.0.0:PORT for all");
    }
    boolean anyPort = text.endsWith(":0");
    Upstream parsed = value.blame(() -> Upstream.of(anyPort ? text + "1" : text));
    String authority = parsed.authority();
    int colon = authority.lastIndexOf(':');
    int port = anyPort ? 0 : Integer.parseInt(authority.substring(colon + 1));
    return new Bind(authority.substring(0, colon), port, value.place());
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}

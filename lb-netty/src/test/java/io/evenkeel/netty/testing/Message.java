package io.evenkeel.netty.testing;

import java.util.List;

/** An HTTP/1 message as it was on the wire. */
public final class Message {
  public final String start;
  public final List<String> fields;
  public String body = "";
  public List<String> trailers = List.of();

  Message(String start, List<String> fields) {
    this.start = start;
    this.fields = fields;
  }

  public int status() {
    return Integer.parseInt(start.substring(9, 12));
  }

  public String target() {
    return start.substring(start.indexOf(' ') + 1, start.lastIndexOf(' '));
  }

  public List<String> all(String name) {
    return fields.stream()
        .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
        .map(line -> line.substring(name.length() + 1).strip())
        .toList();
  }

  /** The field's lines joined, or null if it is absent. */
  public String get(String name) {
    return all(name).isEmpty() ? null : String.join(", ", all(name));
  }

  @Override
  public String toString() {
    return start + " " + fields;
  }
}

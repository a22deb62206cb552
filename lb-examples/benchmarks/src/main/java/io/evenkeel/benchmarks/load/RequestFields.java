package io.evenkeel.benchmarks.load;

import java.util.List;

/** What every load generator sends. */
public final class RequestFields {
  /** With the host, five fields: a bare request would flatter a slow parser. */
  private static final List<String> FIELDS =
      List.of(
          "User-Agent: Mozilla/5.0 (X11; Linux x86_64) lb-benchmarks",
          "Accept: application/json, text/plain, */*",
          "Accept-Encoding: gzip, deflate, br",
          "Accept-Language: en-US,en;q=0.9");

  private RequestFields() {}

  public static String asLines() {
    return String.join("\r\n", FIELDS) + "\r\n";
  }

  static List<String> asArguments() {
    return FIELDS.stream().flatMap(field -> List.of("-H", field).stream()).toList();
  }
}

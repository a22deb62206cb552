package io.evenkeel.netty.http.filter;

import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.util.AsciiString;
import java.util.Locale;
import java.util.Set;

/** Checks the names of the headers that built-in filters are told to change. */
final class HeaderChanges {
  private static final Set<String> CONNECTION_HEADERS =
      Set.of("connection", "content-length", "keep-alive", "te", "transfer-encoding", "upgrade");

  private HeaderChanges() {}

  static AsciiString changeable(String name) {
    if (CONNECTION_HEADERS.contains(
        HttpSyntax.token("header name", name).toLowerCase(Locale.ROOT))) {
      throw new IllegalArgumentException(
          name + " describes the connection, so no filter may change it");
    }
    return AsciiString.of(name);
  }
}

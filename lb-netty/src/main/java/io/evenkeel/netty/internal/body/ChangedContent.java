package io.evenkeel.netty.internal.body;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;

/** Corrects the headers that vouch for a body's exact bytes, once a filter changes those. */
final class ChangedContent {
  private static final List<String> DIGESTS =
      List.of("content-digest", "content-md5", "digest", "repr-digest");

  private ChangedContent() {}

  static void inRequest(HttpHeaders headers) {
    DIGESTS.forEach(headers::remove);
  }

  static void inResponse(HttpHeaders headers) {
    DIGESTS.forEach(headers::remove);
    headers.remove(HttpHeaderNames.ACCEPT_RANGES);
    String tag = headers.get(HttpHeaderNames.ETAG);
    if (tag != null && !tag.startsWith("W/")) {
      headers.set(HttpHeaderNames.ETAG, "W/" + tag);
    }
  }

  /** A 304 must name the stored response as the client has it (RFC 9111 4.3.4). */
  static boolean isHeldWeakly(HttpHeaders notModified, HttpHeaders request) {
    String tag = notModified.get(HttpHeaderNames.ETAG);
    return tag != null
        && request.getAll(HttpHeaderNames.IF_NONE_MATCH).stream()
            .anyMatch(line -> line.contains("W/" + tag));
  }
}

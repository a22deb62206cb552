package io.evenkeel.netty.internal.message;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;

/** What a status says of a response's content, in every version of HTTP. */
public final class Statuses {
  private Statuses() {}

  /** Whether a client may be sent content with this status (RFC 9110 6.4.1 and 15.3.6). */
  public static boolean allowsContent(int status) {
    return isFollowedByBody(status) && status != 205;
  }

  /** Whether an upstream's head is followed by a body, if only an empty one (RFC 9112 6.3). */
  public static boolean isFollowedByBody(int status) {
    return status >= 200 && status != 204 && status != 304;
  }

  /** Removes the headers that announce content where there can be none (RFC 9110 8.6). */
  public static void dropFalseFraming(HttpResponse head) {
    int status = head.status().code();
    // The length in a 304 is that of the content which the client already has.
    if (!allowsContent(status) && status != 304) {
      head.headers()
          .remove(HttpHeaderNames.CONTENT_LENGTH)
          .remove(HttpHeaderNames.TRANSFER_ENCODING);
    }
  }
}

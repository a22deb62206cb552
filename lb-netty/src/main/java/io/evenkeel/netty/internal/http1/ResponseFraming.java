package io.evenkeel.netty.internal.http1;

import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.message.Statuses;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;

/**
 * Frames a response to suit the request's method and version, and decides whether the client's
 * connection stays open after it.
 */
final class ResponseFraming {
  /**
   * What happens to the connection after the response. Each request sets KEEP_ALIVE or
   * CLIENT_CLOSES, and KEEP_ALIVE may lead to PROXY_CLOSES.
   */
  private enum Persistence {
    KEEP_ALIVE,
    CLIENT_CLOSES,
    /** The client asked for keep-alive, and so may have sent further requests already. */
    PROXY_CLOSES
  }

  private boolean http10;
  private boolean toHead;
  private boolean takesTrailers;
  private long requestLength;
  private Persistence persistence = Persistence.CLIENT_CLOSES;
  private boolean closeDelimited;

  /** Call before the head is prepared for forwarding, which removes what this reads. */
  void begin(HttpRequest request) {
    http10 = request.protocolVersion().equals(HttpVersion.HTTP_1_0);
    toHead = request.method().equals(HttpMethod.HEAD);
    takesTrailers = request.headers().contains(HttpHeaderNames.TE);
    persistence =
        HttpUtil.isKeepAlive(request) ? Persistence.KEEP_ALIVE : Persistence.CLIENT_CLOSES;
    requestLength = 0;
    closeDelimited = false;
  }

  /** Sets the length of the request's body, which is -1 if it is chunked. */
  void setRequestLength(long length) {
    requestLength = length;
  }

  boolean requestHasBody() {
    return requestLength != 0;
  }

  void closeAfterResponse() {
    if (persistence == Persistence.KEEP_ALIVE) {
      persistence = Persistence.PROXY_CLOSES;
    }
  }

  boolean keepsAlive() {
    return persistence == Persistence.KEEP_ALIVE;
  }

  boolean closesUnasked() {
    return persistence == Persistence.PROXY_CLOSES;
  }

  boolean takesInterim() {
    return !http10;
  }

  /** Whether only the connection's end tells the client where the body ends. */
  boolean isCloseDelimited() {
    return closeDelimited;
  }

  /**
   * Whether to read the rest of the request after an early response. After an error, a new
   * connection costs less than the rest of a large body.
   */
  boolean isRestWorthReading(HttpResponse head) {
    return head.status().code() < 300 || (requestLength >= 0 && requestLength <= HeldBytes.LIMIT);
  }

  /** Whether trailers, if any came, would be lost for the sake of the body's length. */
  boolean dependsOnTrailers(HttpResponse head) {
    return head.protocolVersion().majorVersion() == 2 && !http10 && !expectsTrailers(head);
  }

  private boolean expectsTrailers(HttpResponse head) {
    return takesTrailers || head.headers().contains(HttpHeaderNames.TRAILER);
  }

  void frame(HttpResponse head, boolean hasBody) {
    HttpHeaders headers = head.headers();
    if (hasBody && !http10 && head.protocolVersion().majorVersion() == 2 && expectsTrailers(head)) {
      headers.remove(HttpHeaderNames.CONTENT_LENGTH); // only chunks can carry trailers
    } else if (!hasBody
        && !toHead
        && Statuses.isFollowedByBody(head.status().code())
        && !headers.contains(HttpHeaderNames.CONTENT_LENGTH, "0", false)) {
      headers.set(HttpHeaderNames.CONTENT_LENGTH, HttpHeaderValues.ZERO);
    }
    head.setProtocolVersion(HttpVersion.HTTP_1_1);
    headers.remove(HttpHeaderNames.TRANSFER_ENCODING);
    if (hasBody && !headers.contains(HttpHeaderNames.CONTENT_LENGTH)) {
      closeDelimited = http10;
      if (http10) {
        closeAfterResponse();
      } else {
        headers.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
      }
    }
    if (!keepsAlive()) {
      headers.set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    } else if (http10) {
      headers.set(HttpHeaderNames.CONNECTION, HttpHeaderValues.KEEP_ALIVE);
    }
    if (head.status().code() == 426 && headers.contains(HttpHeaderNames.UPGRADE)) {
      headers.add(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE);
    }
  }
}

package io.evenkeel.netty.http.internal.http1;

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

/** What one request allows its response to look like, and whether the connection outlives it. */
final class ResponseFraming {
  private boolean http10;
  private boolean toHead;
  private boolean takesTrailers;
  private boolean askedToKeepAlive;
  private boolean keepAlive;
  private boolean withholdsBody;
  private long requestLength;
  private boolean closeDelimited;

  /** Call before the head is prepared for forwarding, which removes what this reads. */
  void begin(HttpRequest request) {
    http10 = request.protocolVersion().equals(HttpVersion.HTTP_1_0);
    toHead = request.method().equals(HttpMethod.HEAD);
    takesTrailers = request.headers().contains(HttpHeaderNames.TE);
    askedToKeepAlive = HttpUtil.isKeepAlive(request);
    keepAlive = askedToKeepAlive;
    withholdsBody = HttpUtil.is100ContinueExpected(request);
    requestLength = 0;
    closeDelimited = false;
  }

  /** The body's length, or -1 if it is chunked. */
  void setRequestLength(long length) {
    requestLength = length;
  }

  boolean requestHasBody() {
    return requestLength != 0;
  }

  /** The client was asked for its body, or sends it unasked. */
  void bodyIsComing() {
    withholdsBody = false;
  }

  void closeAfterResponse() {
    keepAlive = false;
  }

  boolean keepsAlive() {
    return keepAlive;
  }

  /** Whether the connection ends though the client meant to go on, and may have pipelined. */
  boolean closesUnasked() {
    return askedToKeepAlive && !keepAlive;
  }

  boolean takesInterim() {
    return !http10;
  }

  /** Whether only the connection's end tells the client where the body ends. */
  boolean isCloseDelimited() {
    return closeDelimited;
  }

  void frame(HttpResponse head, boolean hasBody, boolean requestUnfinished) {
    HttpHeaders fields = head.headers();
    if (hasBody
        && !http10
        && head.protocolVersion().majorVersion() == 2
        && (takesTrailers || fields.contains(HttpHeaderNames.TRAILER))) {
      fields.remove(HttpHeaderNames.CONTENT_LENGTH); // only chunks can carry trailers
    } else if (!hasBody
        && !toHead
        && Statuses.isFollowedByBody(head.status().code())
        && !fields.contains(HttpHeaderNames.CONTENT_LENGTH, "0", false)) {
      fields.set(HttpHeaderNames.CONTENT_LENGTH, HttpHeaderValues.ZERO);
    }
    head.setProtocolVersion(HttpVersion.HTTP_1_1);
    fields.remove(HttpHeaderNames.TRANSFER_ENCODING);
    if (hasBody && !fields.contains(HttpHeaderNames.CONTENT_LENGTH)) {
      closeDelimited = http10;
      if (!http10) {
        fields.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
      }
    }
    if (closeDelimited || (requestUnfinished && requestHasBody() && !isRestWorthReading(head))) {
      keepAlive = false;
    }
    if (!keepAlive) {
      fields.set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    } else if (http10) {
      fields.set(HttpHeaderNames.CONNECTION, HttpHeaderValues.KEEP_ALIVE);
    }
  }

  /** A withheld body may or may not follow, and a large refused one is cheaper to cut off. */
  private boolean isRestWorthReading(HttpResponse head) {
    return !withholdsBody
        && (head.status().code() < 300 || (requestLength > 0 && requestLength <= HeldBytes.LIMIT));
  }
}

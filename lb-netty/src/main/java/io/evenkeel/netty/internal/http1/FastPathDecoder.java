package io.evenkeel.netty.internal.http1;

import io.evenkeel.netty.internal.message.HeaderLines;
import io.evenkeel.netty.internal.message.HeaderLinesPool;
import io.evenkeel.netty.internal.message.IndexedHeaders;
import io.evenkeel.netty.internal.message.Statuses;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for the HTTP/1 messages that make up nearly all traffic: the head has arrived
 * whole, is in canonical form, and announces either no body or a Content-Length.
 *
 * <p>It rejects nothing, and leaves any other message untouched for the full decoder. It accepts a
 * strict subset of what Netty's decoder accepts, with the same result. Confined to one connection.
 */
public final class FastPathDecoder {
  private static final HttpMethod[] METHODS = {
    HttpMethod.GET,
    HttpMethod.POST,
    HttpMethod.PUT,
    HttpMethod.HEAD,
    HttpMethod.DELETE,
    HttpMethod.PATCH,
    HttpMethod.OPTIONS
  };
  private static final AsciiString VERSION = AsciiString.cached("HTTP/1.");
  private static final long UNSTATED = -2;

  private long bodyLeft;

  /** Whether the next bytes belong to the body of the head last read. */
  public boolean isInBody() {
    return bodyLeft > 0;
  }

  /**
   * Reads a request's head, and its end if it has no body. Returns false, having consumed nothing,
   * if the request is not for the fast path.
   */
  public boolean readRequest(ByteBuf in, List<Object> out) {
    HeaderLines lines = HeaderLinesPool.take();
    HeadScanner head = new HeadScanner(in, lines);
    HttpMethod method = method(head);
    String target = method != null && head.skip(' ') ? head.printable('!') : "";
    HttpVersion version = !target.isEmpty() && head.skip(' ') ? version(head) : null;
    long length =
        version != null && head.skipLineEnd() && head.headers() ? statedLength(lines) : -1;
    if (length == -1 || method == null || version == null) {
      HeaderLinesPool.giveBack(lines);
      return false;
    }
    in.skipBytes(head.position());
    HttpHeaders headers = new IndexedHeaders(lines, true);
    begin(new DefaultHttpRequest(version, method, target, headers, false), length, out);
    return true;
  }

  /**
   * Reads a final response's head, and its end if it has no body. Returns false, having consumed
   * nothing, if the response is not for the fast path.
   */
  public boolean readResponse(ByteBuf in, boolean toHead, List<Object> out) {
    HeaderLines lines = HeaderLinesPool.take();
    HeadScanner head = new HeadScanner(in, lines);
    HttpVersion version = version(head);
    HttpResponseStatus status = version != null && head.skip(' ') ? status(head) : null;
    long length = status != null && head.skipLineEnd() && head.headers() ? statedLength(lines) : -1;
    boolean hasBody = status != null && !toHead && Statuses.isFollowedByBody(status.code());
    if (length == -1 || (hasBody && length == UNSTATED) || version == null || status == null) {
      HeaderLinesPool.giveBack(lines);
      return false;
    }
    in.skipBytes(head.position());
    HttpHeaders headers = new IndexedHeaders(lines, true);
    begin(new DefaultHttpResponse(version, status, headers), hasBody ? length : 0, out);
    return true;
  }

  /** Reads as much of the body as has come. */
  public void readBody(ByteBuf in, List<Object> out) {
    ByteBuf piece = in.readRetainedSlice((int) Math.min(bodyLeft, in.readableBytes()));
    bodyLeft -= piece.readableBytes();
    out.add(
        bodyLeft > 0
            ? new DefaultHttpContent(piece)
            : new DefaultLastHttpContent(piece, EmptyHttpHeaders.INSTANCE));
  }

  private void begin(HttpMessage head, long length, List<Object> out) {
    bodyLeft = Math.max(length, 0);
    out.add(head);
    if (bodyLeft == 0) {
      out.add(LastHttpContent.EMPTY_LAST_CONTENT);
    }
  }

  private static @Nullable HttpMethod method(HeadScanner head) {
    for (HttpMethod method : METHODS) {
      if (head.skip(method.asciiName())) {
        return method;
      }
    }
    return null;
  }

  private static @Nullable HttpVersion version(HeadScanner head) {
    if (!head.skip(VERSION)) {
      return null;
    }
    return head.skip('1') ? HttpVersion.HTTP_1_1 : head.skip('0') ? HttpVersion.HTTP_1_0 : null;
  }

  private static @Nullable HttpResponseStatus status(HeadScanner head) {
    int code = head.statusCode();
    if (code < 200 || !head.skip(' ')) {
      return null;
    }
    HttpResponseStatus usual = HttpResponseStatus.valueOf(code);
    if (head.skipPhrase(usual.reasonPhrase())) {
      return usual;
    }
    String phrase = head.printable(' ');
    return phrase.equals(phrase.trim()) ? new HttpResponseStatus(code, phrase) : null;
  }

  /** The body's length, {@link #UNSTATED}, or -1 if the framing is not for the fast path. */
  private static long statedLength(HeaderLines lines) {
    if (lines.find(HttpHeaderNames.TRANSFER_ENCODING, 0) >= 0
        // With this header, Netty expects the unannounced body of a draft WebSocket handshake.
        || lines.find(HttpHeaderNames.SEC_WEBSOCKET_KEY1, 0) >= 0) {
      return -1;
    }
    int line = lines.find(HttpHeaderNames.CONTENT_LENGTH, 0);
    if (line < 0) {
      return UNSTATED;
    }
    return lines.find(HttpHeaderNames.CONTENT_LENGTH, line + 1) < 0 ? lines.number(line) : -1;
  }
}

package io.evenkeel.netty.internal.http2;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.http2.DataCoalescer.Body;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpScheme;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.ssl.SslHandler;
import org.jspecify.annotations.Nullable;

/** A request to an HTTP/2 upstream, and the checks on its response. */
final class Http2ClientStream extends Http2Stream<ClientStream.Listener> implements ClientStream {
  private static final long SUSPICIOUS_SILENCE = MILLISECONDS.toNanos(250);
  private static final long LAST_FLUSH = SECONDS.toNanos(30);

  private final Http2ClientConnection client;
  private final Upstream upstream;

  private boolean toHead;
  private long readsAtStart;
  private long startedAt;
  private int status;

  /** Null unless more of the request's body is to come. */
  private @Nullable Body body;

  private @Nullable DataCoalescer coalescer;

  /** What Content-Length still promises, or -1. Netty does not notice a body that is missing. */
  private long owed = -1;

  /** How long the connection may be silent, if this stream may be so for ever. Otherwise 0. */
  private long livenessNanos;

  Http2ClientStream(Http2ClientConnection client, Upstream upstream) {
    super(client);
    this.client = client;
    this.upstream = upstream;
  }

  // The request.

  @Override
  public void sendHead(HttpRequest head, ClientStream.Listener listener) {
    this.listener = listener;
    toHead = head.method().equals(HttpMethod.HEAD);
    readsAtStart = client.reads();
    startedAt = client.now();
    String host = head.headers().get(HttpHeaderNames.HOST, "");
    boolean secure = channel().pipeline().get(SslHandler.class) != null;
    Http2Headers headers =
        HeaderConversion.writeRequest(
            head,
            secure ? HttpScheme.HTTPS : HttpScheme.HTTP,
            host.isEmpty() ? HttpSyntax.hostOf(upstream) : host);
    open(client.nextStreamId());
    boolean hasBody =
        HttpUtil.isTransferEncodingChunked(head) || HttpUtil.getContentLength(head, 0L) > 0;
    if (hasBody) {
      body = bodyOf(headers);
      client.limits().onUploadStarted();
    }
    sendHeaders(headers, !hasBody);
    if (head.headers().contains(HttpHeaderNames.CONNECTION)) {
      client.retire();
    }
  }

  private static Body bodyOf(Http2Headers headers) {
    if (Grpc.isGrpc(headers.get(HttpHeaderNames.CONTENT_TYPE))) {
      return Body.INTERACTIVE;
    }
    return headers.contains(HttpHeaderNames.CONTENT_LENGTH)
        ? Body.KNOWN_LENGTH
        : Body.UNKNOWN_LENGTH;
  }

  @Override
  public void sendContent(HttpContent content) {
    boolean last = content instanceof LastHttpContent;
    // Netty's server ends a connection over a few empty DATA frames.
    if (body == null || (!last && (!content.content().isReadable() || hold(content.content())))) {
      content.release();
      return;
    }
    if (coalescer != null) {
      coalescer.write();
    }
    if (last) {
      endUpload(false);
    }
    super.sendContent(content);
  }

  private boolean hold(ByteBuf piece) {
    if (!DataCoalescer.appliesTo(piece, body(), client.limits())) {
      return false;
    }
    coalescer = coalescer == null ? new DataCoalescer(client, this) : coalescer;
    return coalescer.hold(piece);
  }

  @Override
  public void flush() {
    if (coalescer != null) {
      coalescer.flush();
    }
    super.flush();
  }

  Body body() {
    return requireNonNull(body);
  }

  boolean canWriteAtOnce(int bytes) {
    return client.canWriteAtOnce(id(), bytes);
  }

  void writeCoalesced(ByteBuf bytes) {
    super.sendContent(new DefaultHttpContent(bytes));
  }

  @Override
  void onOutputClosed() {
    endUpload(isOpen());
  }

  /**
   * Once both sides have ended the stream, only this tells that the rest of the upload was lost.
   */
  @Override
  void onWriteFailed() {
    if (hasPeerEnded()) {
      noteBroken(Cause.CONNECTION_LOST);
    }
  }

  private void endUpload(boolean cutOff) {
    if (body != null) {
      body = null;
      client.limits().onUploadEnded(cutOff);
    }
    if (coalescer != null) {
      coalescer.discard();
    }
  }

  @Override
  public boolean takesRestOfRequest() {
    return isOpen();
  }

  @Override
  public void finish() {
    listener = null;
    detach();
    if (isOpen() && !hasSentAll()) {
      // An upstream that has refused the request is unlikely to read the rest of it.
      setTimeout(status >= 300 ? 0 : LAST_FLUSH);
    }
  }

  @Override
  public void reset() {
    // A long poll looks just like a dead connection, so only the upstream can tell which it is.
    if (client.reads() == readsAtStart && client.now() - startedAt > SUSPICIOUS_SILENCE) {
      client.checkLiveness();
    }
    reset(Http2Error.CANCEL);
  }

  // The response.

  @Override
  void onHead(Http2Headers headers, boolean last) {
    CharSequence digits = requireNonNullElse(headers.status(), "");
    // The base class would take 0103 for a final head, and let a body follow it.
    status = digits.length() == 3 ? (int) HttpSyntax.contentLength(digits) : -1;
    if (status < 100 || status == 101 || (status < 200 && last)) {
      fail(Cause.MALFORMED);
      return;
    }
    HttpResponse head =
        new DefaultHttpResponse(HeaderConversion.HTTP_2, HttpResponseStatus.valueOf(status));
    try {
      HeaderConversion.read(headers, head.headers());
    } catch (IllegalArgumentException malformed) {
      fail(Cause.MALFORMED);
      return;
    }
    if (status < 200) {
      requireNonNull(listener).onInterim(head);
      return;
    }
    if (body != null) {
      body = Body.INTERACTIVE;
    }
    if (coalescer != null) {
      coalescer.restartWait();
    }
    boolean mayHaveBody = !toHead && Statuses.isFollowedByBody(status);
    owed = mayHaveBody ? HttpUtil.getContentLength(head, -1L) : 0;
    if (last && owed > 0) {
      fail(Cause.INCOMPLETE);
    } else {
      requireNonNull(listener).onHead(head, mayHaveBody && !last);
    }
  }

  @Override
  void onContent(HttpContent content) {
    boolean counted = owed >= 0;
    owed -= counted ? content.content().readableBytes() : 0;
    if (counted && (owed < 0 || (owed > 0 && content instanceof LastHttpContent))) {
      content.release();
      fail(Cause.MALFORMED);
    } else {
      requireNonNull(listener).onContent(content);
    }
  }

  @Override
  void onReadComplete() {
    requireNonNull(listener).onReadComplete();
  }

  @Override
  void onWritable() {
    if (listener != null) {
      listener.onWritable();
    }
  }

  @Override
  public boolean isOpenEnded() {
    return owed < 0;
  }

  @Override
  public void setLivenessTimeout(long nanos) {
    livenessNanos = nanos;
    setTimeout(nanos);
  }

  @Override
  void onTimeout() {
    if (listener == null) {
      reset(Http2Error.CANCEL);
      return;
    }
    long wait = livenessNanos > 0 ? client.watchLiveness(livenessNanos) : 0;
    if (wait > 0) {
      setTimeout(wait);
    } else {
      listener.onTimeout();
    }
  }

  private void fail(Cause cause) {
    ClientStream.Listener last = requireNonNull(listener);
    reset(Http2Error.PROTOCOL_ERROR);
    last.onEnd(cause);
  }
}

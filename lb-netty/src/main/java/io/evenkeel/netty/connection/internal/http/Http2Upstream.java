package io.evenkeel.netty.connection.internal.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.http2.HeaderConversion;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.evenkeel.netty.internal.http2.Http2Stream;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.upstream.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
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
import io.netty.util.AsciiString;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One stream to an upstream. */
final class Http2Upstream extends Http2Stream implements UpstreamEdge {
  private static final long SUSPICIOUS_SILENCE = MILLISECONDS.toNanos(250);
  private static final int LAST_FLUSH_SECONDS = 30;

  private final Connection connection;
  private final Http2ClientConnection trunk;

  private @Nullable Listener listener;
  private boolean toHead;
  private long readsAtStart;
  private long startedAt;
  private boolean refused;
  private @Nullable Future<?> lastFlush;

  /**
   * What Content-Length still promises, or -1. Netty does not check a body that is wholly missing.
   */
  private long owed = -1;

  Http2Upstream(Connection connection, Http2ClientConnection trunk) {
    super(trunk);
    this.connection = connection;
    this.trunk = trunk;
  }

  @Override
  public void sendHead(HttpRequest head, Listener listener) {
    this.listener = listener;
    toHead = head.method().equals(HttpMethod.HEAD);
    readsAtStart = trunk.reads();
    startedAt = now();
    String host = head.headers().get(HttpHeaderNames.HOST, "");
    boolean secure = connection.channel().pipeline().get(SslHandler.class) != null;
    Http2Headers headers =
        HeaderConversion.write(head.headers())
            .method(head.method().asciiName())
            .scheme((secure ? HttpScheme.HTTPS : HttpScheme.HTTP).name())
            .authority(host.isEmpty() ? HttpSyntax.hostOf(connection.upstream()) : host)
            .path(AsciiString.of(head.uri()));
    open(trunk.nextStreamId());
    boolean hasBody =
        HttpUtil.isTransferEncodingChunked(head) || HttpUtil.getContentLength(head, 0L) > 0;
    sendHeaders(headers, !hasBody);
    connection.used();
  }

  @Override
  protected void onHead(Http2Headers headers, boolean last) {
    CharSequence digits = requireNonNullElse(headers.status(), "");
    // Http2Stream would take 0103 for a final head, and let a body follow it.
    int status = digits.length() == 3 ? (int) HttpSyntax.contentLength(digits) : -1;
    if (status < 100 || status == 101 || (status < 200 && last)) {
      fail(ProxyError.RESPONSE_MALFORMED);
      return;
    }
    HttpResponse head =
        new DefaultHttpResponse(HeaderConversion.HTTP_2, HttpResponseStatus.valueOf(status));
    try {
      HeaderConversion.read(headers, head.headers());
    } catch (IllegalArgumentException unwritable) {
      fail(ProxyError.RESPONSE_MALFORMED);
      return;
    }
    if (status < 200) {
      requireNonNull(listener).onInterim(head);
      return;
    }
    refused = status >= 300;
    boolean mayHaveBody = !toHead && Statuses.isFollowedByBody(status);
    owed = mayHaveBody ? HttpUtil.getContentLength(head, -1L) : 0;
    if (last && owed > 0) {
      fail(ProxyError.RESPONSE_INCOMPLETE);
    } else {
      requireNonNull(listener).onHead(head, mayHaveBody && !last);
    }
  }

  @Override
  protected void onContent(HttpContent content) {
    boolean counted = owed >= 0;
    owed -= counted ? content.content().readableBytes() : 0;
    if (counted && (owed < 0 || (owed > 0 && content instanceof LastHttpContent))) {
      content.release();
      fail(ProxyError.RESPONSE_MALFORMED);
    } else {
      requireNonNull(listener).onContent(content);
    }
  }

  @Override
  protected void onReadComplete() {
    requireNonNull(listener).onReadComplete();
  }

  @Override
  protected void onWritable() {
    if (listener != null) {
      listener.onWritable();
    }
  }

  @Override
  protected void onBroken(ProxyError error) {
    requireNonNull(listener).onFailure(error);
  }

  private void fail(ProxyError error) {
    reset(Http2Error.PROTOCOL_ERROR);
    onBroken(error);
  }

  @Override
  public boolean isFailureKnown() {
    return trunk.isLossKnown();
  }

  @Override
  public boolean staysOpen() {
    return isOpen();
  }

  @Override
  public void release() {
    listener = null;
    detach();
    if (isOpen() && !hasSentAll()) {
      lastFlush =
          trunk
              .context()
              .executor()
              .schedule(() -> reset(Http2Error.CANCEL), refused ? 0 : LAST_FLUSH_SECONDS, SECONDS);
    }
  }

  @Override
  protected void onClosed() {
    if (lastFlush != null) {
      lastFlush.cancel(false);
    }
  }

  @Override
  public void abort() {
    listener = null;
    if (trunk.reads() == readsAtStart && now() - startedAt > SUSPICIOUS_SILENCE) {
      trunk.retire(); // the whole connection has been silent, and may be dead
    }
    reset(Http2Error.CANCEL);
  }

  private long now() {
    return trunk.context().executor().ticker().nanoTime();
  }

  @Override
  public ByteBuf tunnel(ChannelHandler leg) {
    throw new IllegalStateException("HTTP/2 has no upgrade");
  }
}

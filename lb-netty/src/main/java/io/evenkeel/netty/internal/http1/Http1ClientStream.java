package io.evenkeel.netty.internal.http1;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** A request to an HTTP/1 upstream, and the checks on its response. */
final class Http1ClientStream extends Http1Stream<ClientStream.Listener> implements ClientStream {
  /** What becomes of the connection. The request chooses a state, and the response a later one. */
  private enum Persistence {
    REUSABLE,
    /** The request asked for a close, or logged the connection in. */
    PROXY_CLOSES,
    UPSTREAM_CLOSES,
    /** The response has no length, and its body ends with the connection. */
    CLOSE_ENDS_BODY
  }

  private final Http1ClientConnection connection;
  private final Http1Writer writer;
  private final ResponseDecoder decoder;
  private final Upstream upstream;

  private Persistence persistence = Persistence.REUSABLE;
  private boolean offeredUpgrade;

  /** A 1xx head, which is passed on once the decoder has emitted the empty content that ends it. */
  private @Nullable HttpResponse interim;

  Http1ClientStream(
      Http1ClientConnection connection,
      ChannelHandlerContext ctx,
      ChannelAccount account,
      Http1Writer writer,
      ResponseDecoder decoder,
      Upstream upstream) {
    super(ctx, account);
    this.connection = connection;
    this.writer = writer;
    this.decoder = decoder;
    this.upstream = upstream;
  }

  // The request.

  @Override
  public void sendHead(HttpRequest head, ClientStream.Listener listener) {
    this.listener = listener;
    decoder.expectResponseTo(head.method());
    HttpHeaders headers = head.headers();
    offeredUpgrade = headers.contains(HttpHeaderNames.UPGRADE);
    persistence =
        headers.contains(HttpHeaderNames.CONNECTION)
                || authenticatesConnection(headers.get(HttpHeaderNames.AUTHORIZATION))
            ? Persistence.PROXY_CLOSES
            : Persistence.REUSABLE;
    boolean takesTrailers = headers.contains(HttpHeaderNames.TE);
    boolean lacksHost = !headers.contains(HttpHeaderNames.HOST);
    HttpRequest sent = head;
    if (offeredUpgrade || takesTrailers || lacksHost) {
      sent =
          new DefaultHttpRequest(HttpVersion.HTTP_1_1, head.method(), head.uri(), headers.copy());
      if (offeredUpgrade) {
        sent.headers().add(HttpHeaderNames.CONNECTION, takesTrailers ? "upgrade, te" : "upgrade");
      } else if (takesTrailers) {
        sent.headers().add(HttpHeaderNames.CONNECTION, "te");
      }
      if (lacksHost) {
        sent.headers().add(HttpHeaderNames.HOST, HttpSyntax.hostOf(upstream));
      }
    }
    writer.sendRequest(sent);
  }

  /** These schemes log in the connection, which must then never serve another client. */
  private static boolean authenticatesConnection(@Nullable String credentials) {
    return credentials != null
        && (credentials.regionMatches(true, 0, "NTLM ", 0, 5)
            || credentials.regionMatches(true, 0, "Negotiate ", 0, 10));
  }

  @Override
  public void sendContent(HttpContent content) {
    writer.sendContent(content);
  }

  @Override
  public void setReading(boolean reading) {
    connection.setReading(reading);
  }

  @Override
  public boolean takesRestOfRequest() {
    return (persistence == Persistence.REUSABLE || persistence == Persistence.PROXY_CLOSES)
        && connection.isUsable();
  }

  @Override
  public void finish() {
    detach();
    connection.finishRequest(persistence == Persistence.REUSABLE);
  }

  @Override
  public void reset() {
    detach();
    connection.close();
  }

  @Override
  public boolean upgrade(ChannelHandler leg) {
    detach();
    connection.upgrade(leg);
    return true;
  }

  // The response.

  void onMessage(Object message) {
    if (listener == null) {
      ReferenceCountUtil.release(message);
    } else if (!(message instanceof HttpObject part) || part.decoderResult().isFailure()) {
      ReferenceCountUtil.release(message);
      fail(channel().isActive() ? Cause.MALFORMED : connection.causeOfLoss());
    } else if (part instanceof HttpResponse head) {
      onHead(head, listener);
    } else {
      onContent((HttpContent) part, listener);
    }
  }

  private void onHead(HttpResponse head, ClientStream.Listener owner) {
    HttpHeaders headers = head.headers();
    int status = head.status().code();
    boolean coded = headers.contains(HttpHeaderNames.TRANSFER_ENCODING);
    String upgrade =
        status == 101 ? String.join(", ", headers.getAll(HttpHeaderNames.UPGRADE)) : "";
    boolean hasBody = decoder.hasBody(head);
    if (status < 100
        || status > 999
        || head.protocolVersion().majorVersion() != 1
        || (coded && hasBody && !HopByHop.isOnlyChunked(headers))
        || (status == 101 && (!offeredUpgrade || upgrade.isEmpty()))) {
      fail(Cause.MALFORMED);
      return;
    }
    if (hasBody && !coded && !headers.contains(HttpHeaderNames.CONTENT_LENGTH)) {
      persistence = Persistence.CLOSE_ENDS_BODY;
    } else if (status >= 200 && !HttpUtil.isKeepAlive(head)) {
      persistence = Persistence.UPSTREAM_CLOSES;
    }
    HopByHop.strip(headers);
    if (status == 101) {
      headers.set(HttpHeaderNames.UPGRADE, upgrade);
    }
    if (status < 200) {
      interim = head;
    } else {
      owner.onHead(head, hasBody && !headers.contains(HttpHeaderNames.CONTENT_LENGTH, "0", false));
    }
  }

  private void onContent(HttpContent content, ClientStream.Listener owner) {
    HttpResponse head = interim;
    if (head != null) {
      interim = null;
      content.release();
      if (head.status().code() == 101) {
        owner.onHead(head, false);
      } else {
        owner.onInterim(head);
      }
    } else if (!(content instanceof LastHttpContent)) {
      owner.onContent(content);
    } else if (persistence == Persistence.CLOSE_ENDS_BODY && connection.hasFailed()) {
      content.release(); // the decoder takes a reset for the end of such a body
      fail(connection.causeOfLoss());
    } else {
      decoder.expectNothing();
      owner.onContent(content);
    }
  }

  private void fail(Cause cause) {
    connection.close();
    end(cause);
  }
}

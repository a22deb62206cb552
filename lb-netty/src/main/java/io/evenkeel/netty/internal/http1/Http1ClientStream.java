package io.evenkeel.netty.internal.http1;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.channel.FailureLog;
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
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request to an HTTP/1 upstream, and the checks on its response. */
final class Http1ClientStream extends Http1Stream<ClientStream.Listener> implements ClientStream {
  private static final Logger LOG = LoggerFactory.getLogger(Http1ClientStream.class);

  /** What becomes of the connection. The request chooses a state, and the response a later one. */
  private enum Persistence {
    REUSABLE,
    /** The request asked for a close. */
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
  private boolean chunked;

  /** The protocols that the request offered to switch to. */
  private List<String> offered = List.of();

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
    boolean offeredUpgrade = headers.contains(HttpHeaderNames.UPGRADE);
    offered = offeredUpgrade ? HopByHop.tokens(headers, HttpHeaderNames.UPGRADE) : List.of();
    persistence =
        headers.contains(HttpHeaderNames.CONNECTION)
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

  @Override
  public boolean isOpenEnded() {
    return chunked || persistence == Persistence.CLOSE_ENDS_BODY;
  }

  void onMessage(Object message) {
    if (listener == null) {
      ReferenceCountUtil.release(message);
    } else if (message instanceof HttpContent content) {
      onContent(content, listener);
    } else if (message instanceof HttpResponse head) {
      onHead(head, listener);
    } else {
      LOG.debug("The response of {} is malformed: {}", upstream, message);
      FailureLog.note(
          channel(), message instanceof Throwable why ? Text.of(why) : String.valueOf(message));
      fail(channel().isActive() ? Cause.MALFORMED : connection.causeOfLoss());
    }
  }

  private void onHead(HttpResponse head, ClientStream.Listener owner) {
    HttpHeaders headers = head.headers();
    int status = head.status().code();
    boolean coded = headers.contains(HttpHeaderNames.TRANSFER_ENCODING);
    // A 426 must say which protocols would do (RFC 9110 15.5.22).
    List<String> upgrade =
        status == 101 || status == 426
            ? HopByHop.tokens(headers, HttpHeaderNames.UPGRADE)
            : List.of();
    boolean hasBody = decoder.hasBody(head);
    if (status == 101 && !wasOffered(upgrade)) {
      fail(Cause.MALFORMED);
      return;
    }
    if (hasBody && !coded && !headers.contains(HttpHeaderNames.CONTENT_LENGTH)) {
      persistence = Persistence.CLOSE_ENDS_BODY;
    } else if (status >= 200 && !HttpUtil.isKeepAlive(head)) {
      persistence = Persistence.UPSTREAM_CLOSES;
    }
    chunked = coded;
    connection.noteKeepAlive(headers);
    noteHopByHopTrailers(headers);
    HopByHop.strip(headers);
    if (!upgrade.isEmpty()) {
      headers.set(HttpHeaderNames.UPGRADE, String.join(", ", upgrade));
    }
    if (status < 200) {
      interim = head;
    } else {
      owner.onHead(head, hasBody && !headers.contains(HttpHeaderNames.CONTENT_LENGTH, "0", false));
    }
  }

  /**
   * Any other protocol could be one that carries requests past the routes and filters, such as h2c.
   * Versions are not compared, since servers add or drop them.
   */
  private boolean wasOffered(List<String> chosen) {
    return !chosen.isEmpty()
        && chosen.stream()
            .map(Http1ClientStream::withoutVersion)
            .allMatch(
                name ->
                    offered.stream()
                        .map(Http1ClientStream::withoutVersion)
                        .anyMatch(name::equalsIgnoreCase));
  }

  private static String withoutVersion(String protocol) {
    return protocol.split("/", 2)[0];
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
      removeHopByHopTrailers(content);
      owner.onContent(content);
    }
  }

  private void fail(Cause cause) {
    connection.close();
    end(cause);
  }
}

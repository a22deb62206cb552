package io.evenkeel.netty.connection.internal.http;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.GatheredFlush;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.evenkeel.netty.internal.http1.Http1Writer;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.upstream.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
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
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** One connection to an upstream, which carries one exchange after another. */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class Http1Upstream extends ChannelInboundHandlerAdapter implements UpstreamEdge {
  private static final int LAST_FLUSH_SECONDS = 30;

  private final Connection connection;
  private final Http1Writer writer = new Http1Writer();
  private final ResponseDecoder decoder = new ResponseDecoder();

  private ChannelHandlerContext ctx;
  private GatheredFlush flush;
  private @Nullable Listener listener;
  private @Nullable HttpResponse interim;
  private boolean offeredUpgrade;
  private boolean reusable;
  private boolean keepAlive;
  private boolean closeDelimited;
  private boolean broken;

  static Http1Upstream install(Connection connection) {
    Http1Upstream edge = new Http1Upstream(connection);
    connection.channel().pipeline().addLast(edge.writer, edge.decoder, edge);
    connection.setCodec(edge);
    return edge;
  }

  private Http1Upstream(Connection connection) {
    this.connection = connection;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    flush = new GatheredFlush(ctx);
  }

  @Override
  public boolean isWritable() {
    return channel().isWritable();
  }

  @Override
  public boolean extendIfMoving(Deadline timer) {
    return timer.extendIfSending(channel());
  }

  private Channel channel() {
    return ctx.channel();
  }

  @Override
  public void sendHead(HttpRequest head, Listener listener) {
    this.listener = listener;
    decoder.expectAnswerTo(head.method());
    HttpHeaders fields = head.headers();
    offeredUpgrade = fields.contains(HttpHeaderNames.UPGRADE);
    reusable = !authenticatesConnection(fields.get(HttpHeaderNames.AUTHORIZATION));
    boolean takesTrailers = fields.contains(HttpHeaderNames.TE);
    boolean lacksHost = !fields.contains(HttpHeaderNames.HOST);
    HttpRequest sent = head;
    if (offeredUpgrade || takesTrailers || lacksHost) {
      sent = new DefaultHttpRequest(HttpVersion.HTTP_1_1, head.method(), head.uri(), fields.copy());
      if (offeredUpgrade) {
        sent.headers().add(HttpHeaderNames.CONNECTION, takesTrailers ? "upgrade, te" : "upgrade");
      } else if (takesTrailers) {
        sent.headers().add(HttpHeaderNames.CONNECTION, "te");
      }
      if (lacksHost) {
        sent.headers().add(HttpHeaderNames.HOST, HttpSyntax.hostOf(connection.upstream()));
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
  public void flush() {
    flush.request();
  }

  @Override
  public void setReading(boolean reading) {
    if (reading != channel().config().isAutoRead() && (reading || !broken)) {
      channel().config().setAutoRead(reading);
    }
  }

  @Override
  public boolean staysOpen() {
    return keepAlive && !broken && channel().isActive();
  }

  @Override
  public void release() {
    if (!broken && channel().isActive() && !isFlushed()) {
      listener = null;
      Sockets.closeAfterFlush(ctx, LAST_FLUSH_SECONDS);
    } else if (reusable && staysOpen() && !decoder.hasUnreadBytes()) {
      listener = null;
      setReading(true);
      connection.keep();
    } else {
      abort();
    }
  }

  private boolean isFlushed() {
    if (Sockets.hasUnsent(channel())) {
      ctx.flush();
    }
    return !Sockets.hasUnsent(channel());
  }

  @Override
  public void abort() {
    listener = null;
    decoder.expectNothing();
    ctx.close();
  }

  @Override
  public ByteBuf tunnel(ChannelHandler leg) {
    listener = null;
    ByteBuf early = decoder.takeUnreadBytes();
    ChannelPipeline pipeline = ctx.pipeline();
    pipeline.remove(writer).remove(decoder).replace(this, null, leg);
    return early;
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    Listener exchange = listener;
    if (exchange == null) {
      ReferenceCountUtil.release(message);
    } else if (!(message instanceof HttpObject part) || part.decoderResult().isFailure()) {
      ReferenceCountUtil.release(message);
      exchange.onFailure(
          channel().isActive() ? ProxyError.RESPONSE_MALFORMED : ProxyError.RESPONSE_INCOMPLETE);
    } else if (part instanceof HttpResponse head) {
      onHead(head, exchange);
    } else {
      onContent((HttpContent) part, exchange);
    }
  }

  private void onHead(HttpResponse head, Listener exchange) {
    HttpHeaders fields = head.headers();
    int status = head.status().code();
    boolean coded = fields.contains(HttpHeaderNames.TRANSFER_ENCODING);
    String upgrade = status == 101 ? String.join(", ", fields.getAll(HttpHeaderNames.UPGRADE)) : "";
    boolean hasBody = decoder.hasBody(head);
    if (status < 100
        || status > 999
        || head.protocolVersion().majorVersion() != 1
        || (coded && hasBody && !HopByHop.isOnlyChunked(fields))
        || (status == 101 && (!offeredUpgrade || upgrade.isEmpty()))) {
      exchange.onFailure(ProxyError.RESPONSE_MALFORMED);
      return;
    }
    closeDelimited = hasBody && !coded && !fields.contains(HttpHeaderNames.CONTENT_LENGTH);
    keepAlive = HttpUtil.isKeepAlive(head) && !closeDelimited;
    HopByHop.strip(fields);
    if (status == 101) {
      fields.set(HttpHeaderNames.UPGRADE, upgrade);
    }
    if (status < 200) {
      interim = head; // passed on with the empty content that the decoder ends it with
    } else {
      exchange.onHead(
          head, hasBody && !fields.contains(HttpHeaderNames.CONTENT_LENGTH, "0", false));
    }
  }

  private void onContent(HttpContent content, Listener exchange) {
    HttpResponse head = interim;
    if (head != null) {
      interim = null;
      content.release();
      if (head.status().code() == 101) {
        exchange.onUpgrade(head);
      } else {
        exchange.onInterim(head);
      }
    } else if (!(content instanceof LastHttpContent)) {
      exchange.onContent(content);
    } else if (closeDelimited && broken) {
      content.release(); // the decoder takes a reset for the end of such a body
      exchange.onFailure(ProxyError.RESPONSE_INCOMPLETE);
    } else {
      decoder.expectNothing();
      exchange.onContent(content);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    if (listener != null) {
      listener.onReadComplete();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext ctx) {
    if (listener != null && channel().isWritable()) {
      listener.onWritable();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    // As good as a FIN, which some servers send only once their close_notify has been answered.
    if (AfterCloseNotify.dropInput(ctx, event)) {
      ctx.close();
    }
    ctx.fireUserEventTriggered(event);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    Sockets.log(channel(), failure);
    if (failure instanceof ClosedChannelException && !channel().isActive()) {
      return; // an upload that the close left unsent, which says nothing of how the response ended
    }
    broken = true;
    // After an I/O error the channel closes by itself, once what had arrived has been read.
    if (listener == null || !(failure instanceof IOException)) {
      ctx.close();
    } else {
      setReading(true);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    if (listener != null) {
      listener.onFailure(
          decoder.heardAnything() ? ProxyError.RESPONSE_INCOMPLETE : ProxyError.CONNECTION_LOST);
    }
  }
}

package io.evenkeel.netty.http.internal.http1;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.http.internal.ClientEdge;
import io.evenkeel.netty.http.internal.OwnAnswers;
import io.evenkeel.netty.http.internal.Peer;
import io.evenkeel.netty.http.internal.ProxyExchange;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.GatheredFlush;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The edge of the request that an HTTP/1 connection is serving: passes it to its exchange, and
 * frames the response. One object serves each of the connection's requests in turn.
 */
final class Http1Request implements ClientEdge {
  private final Http1Client connection;
  private final ChannelHandlerContext ctx;
  private final RequestSource source;
  private final Deadline timer;
  private final GatheredFlush flush;
  private final ResponseFraming framing = new ResponseFraming();

  private @Nullable Peer peer;
  private @Nullable ProxyExchange exchange;
  private boolean unfinished;
  private boolean distrusted;

  Http1Request(
      Http1Client connection, ChannelHandlerContext ctx, RequestSource source, Deadline timer) {
    this.connection = connection;
    this.ctx = ctx;
    this.source = source;
    this.timer = timer;
    this.flush = new GatheredFlush(ctx);
  }

  // From the connection.

  void begin(HttpRequest head, LeaseRequest attributes) {
    unfinished = true;
    framing.begin(head);
    try {
      framing.setRequestLength(RequestHeads.prepare(head));
    } catch (Refusal refusal) {
      OwnAnswers.refuse(connection.settings(), this, head.method(), refusal);
      return;
    }
    exchange = new ProxyExchange(connection.settings(), this, head, attributes);
    exchange.start();
  }

  /** Passes a piece of the body on, or releases it if the request has had its answer. */
  void onContent(HttpContent content) {
    framing.bodyIsComing();
    unfinished &= !(content instanceof LastHttpContent);
    if (exchange != null) {
      exchange.onRequestContent(content);
    } else {
      content.release();
    }
  }

  void cancel() {
    if (exchange != null) {
      exchange.cancel();
      exchange = null;
    }
  }

  /** Null once the exchange has ended. */
  @Nullable ProxyExchange exchange() {
    return exchange;
  }

  boolean isUnfinished() {
    return unfinished;
  }

  /** Whether the client may still be sending. A shutdown does not wait on a mere chance of that. */
  boolean mayGoOn() {
    return distrusted
        || (unfinished && framing.requestHasBody())
        || (framing.closesUnasked() && !connection.settings().clients().isLeaving());
  }

  /** Whether the client would take the connection's end for the end of the last response. */
  boolean endsWithConnection() {
    return framing.isCloseDelimited();
  }

  // From the exchange.

  @Override
  public Channel channel() {
    return ctx.channel();
  }

  @Override
  public boolean isWritable() {
    return channel().isWritable();
  }

  @Override
  public boolean extendIfMoving(Deadline timer) {
    return timer.extendIfSending(channel());
  }

  @Override
  public Peer peer() {
    AddressRanges trusted = connection.settings().trustedProxies();
    peer = peer == null ? new Peer(channel(), trusted) : peer.under(trusted, channel());
    return peer;
  }

  @Override
  public Deadline timer() {
    return timer;
  }

  @Override
  public void sendInterim(HttpResponse head) {
    if (head.status().code() == 100) {
      framing.bodyIsComing();
    }
    if (framing.takesInterim()) {
      source.sendHead(head.setProtocolVersion(HttpVersion.HTTP_1_1));
      source.sendContent(LastHttpContent.EMPTY_LAST_CONTENT);
    }
  }

  @Override
  public void sendHead(HttpResponse head, boolean hasBody) {
    if (connection.settings().clients().isLeaving()) {
      framing.closeAfterResponse();
    }
    framing.frame(head, hasBody, unfinished);
    if (framing.isCloseDelimited()) {
      // Netty would meet a half-close with an orderly close, which would make a cut body look
      // whole.
      Sockets.allowHalfClosure(channel());
    }
    source.sendHead(head);
  }

  @Override
  public void sendContent(HttpContent content) {
    source.sendContent(content);
  }

  @Override
  public void flush() {
    flush.request();
  }

  @Override
  public void setReading(boolean reading) {
    source.setReading(reading);
  }

  @Override
  public void distrust() {
    distrusted = true;
    framing.closeAfterResponse();
  }

  @Override
  public void finished() {
    exchange = null;
    connection.answered(framing.keepsAlive());
  }

  @Override
  public void cut() {
    exchange = null;
    connection.cut();
  }

  @Override
  public void abort() {
    connection.abort();
  }

  @Override
  public void tunnel(
      HttpResponse head, UpstreamEdge upstream, Recorder recorder, Consumer<Outcome> onEnd) {
    exchange = null;
    sendInterim(head);
    ctx.flush();
    connection.tunnel(upstream, recorder, onEnd);
  }
}

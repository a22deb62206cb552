package io.evenkeel.netty.http.internal.http1;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.access.internal.Recorder;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.http.exchange.RequestAttribute;
import io.evenkeel.netty.http.internal.ClientEdge;
import io.evenkeel.netty.http.internal.HttpSettings;
import io.evenkeel.netty.http.internal.OwnAnswers;
import io.evenkeel.netty.http.internal.Peer;
import io.evenkeel.netty.http.internal.ProxyExchange;
import io.evenkeel.netty.http.internal.Refusal;
import io.evenkeel.netty.internal.Deadline;
import io.evenkeel.netty.internal.GatheredFlush;
import io.evenkeel.netty.internal.OpenClients;
import io.evenkeel.netty.internal.ProxyError;
import io.evenkeel.netty.internal.Sockets;
import io.evenkeel.netty.tcp.internal.Relay;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One client connection: starts an exchange for each request in turn, and ends the connection. */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class Http1Client extends ChannelInboundHandlerAdapter
    implements ClientEdge, OpenClients.Client {
  // Closing a socket with unread input resets it, which can destroy the response on its way.
  private static final long LINGER = SECONDS.toNanos(30);

  private enum State {
    IDLE,
    READING_HEAD,
    EXCHANGING,
    /** Answered, and reading the rest of the request only to find the next. */
    SKIPPING_BODY,
    /** Answered, but the client has not taken enough of that to be given more. */
    BACKED_UP,
    TUNNELLING,
    CLOSING
  }

  private HttpSettings settings;
  private final RequestSource source;
  private final ResponseFraming framing = new ResponseFraming();

  private ChannelHandlerContext ctx;
  private GatheredFlush flush;
  private Deadline timer;
  private State state = State.IDLE;
  private @Nullable Peer peer;
  private @Nullable ProxyExchange exchange;
  private @Nullable Relay relay;
  private LeaseRequest attributes = LeaseRequest.any();
  private boolean requestUnfinished;
  private boolean distrusted;

  Http1Client(HttpSettings settings, RequestSource source) {
    this.settings = settings;
    this.source = source;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    flush = new GatheredFlush(ctx);
    timer = new Deadline(channel().eventLoop(), this::timedOut);
    if (!settings.clients().add(this)) {
      state = State.CLOSING;
      ctx.close();
      return;
    }
    Sockets.keepAlive(channel());
    if (settings.answersHalfClosed()) {
      Sockets.allowHalfClosure(channel());
    }
    timer.expireIn(source.firstRequestNanos(settings));
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (message instanceof RequestAttribute<?> attribute) {
      attributes = attribute.addTo(attributes);
      return;
    }
    if (message instanceof HttpRequest head) {
      begin(head);
      attributes = LeaseRequest.any();
    }
    if (message instanceof HttpContent content) {
      onContent(content);
    } else if (!(message instanceof HttpObject)) {
      ctx.fireChannelRead(message);
    }
  }

  private void begin(HttpRequest head) {
    if (state == State.CLOSING || !channel().isActive()) {
      return;
    }
    state = State.EXCHANGING;
    settings = settings.latest().get();
    requestUnfinished = true;
    framing.begin(head);
    try {
      framing.setRequestLength(RequestHeads.prepare(head));
    } catch (Refusal refusal) {
      OwnAnswers.refuse(settings, this, head.method(), refusal);
      return;
    }
    exchange = new ProxyExchange(settings, this, head, attributes);
    exchange.start();
  }

  private void onContent(HttpContent content) {
    if (content.decoderResult().isFailure()) {
      content.release();
      if (exchange != null) {
        exchange.refuse(Refusal.badRequest("the chunked body is malformed"));
      } else if (state == State.SKIPPING_BODY) {
        closeGracefully();
      }
      return;
    }
    framing.bodyIsComing();
    requestUnfinished &= !(content instanceof LastHttpContent);
    if (exchange != null) {
      exchange.onRequestContent(content);
      return;
    }
    content.release();
    if (state == State.SKIPPING_BODY && !requestUnfinished) {
      finished();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    if (exchange != null) {
      exchange.onRequestReadComplete();
    } else if (state == State.IDLE && source.isInHead()) {
      state = State.READING_HEAD;
      timer.expireIn(settings.requestHeadNanos());
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext ctx) {
    if (channel().isWritable()) {
      if (exchange != null) {
        exchange.onClientWritable();
      } else if (state == State.BACKED_UP) {
        finished();
      }
    }
    ctx.fireChannelWritabilityChanged();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      if (exchange != null) {
        abort();
      } else {
        close(ctx::close);
      }
    }
    ctx.fireUserEventTriggered(event);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    // This can run inside one of the exchange's own writes, so the rest waits for channelInactive.
    Sockets.log(channel(), failure);
    Sockets.reset(channel());
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    state = State.CLOSING;
    cancelExchange();
    timer.cancel();
    if (relay == null) {
      settings.clients().remove(this);
    }
  }

  private void timedOut() {
    if (exchange != null) {
      exchange.timedOut();
    } else if (state == State.READING_HEAD) {
      OwnAnswers.refuse(
          settings,
          this,
          HttpMethod.GET,
          new Refusal(ProxyError.REQUEST_TIMEOUT, "the head took too long"));
    } else if (state == State.SKIPPING_BODY) {
      closeGracefully();
    } else if (state == State.IDLE && source.hasInput() && !source.isStalled()) {
      timer.expireIn(settings.idleNanos());
    } else if (!timer.extendIfSending(channel())) {
      if (framing.isCloseDelimited()) {
        Sockets.reset(channel());
      } else {
        ctx.close();
      }
    }
  }

  /** The host's handlers have answered a request themselves. */
  void becameIdle() {
    attributes = LeaseRequest.any();
    if (state == State.IDLE) {
      timer.expireIn(settings.idleNanos());
      if (settings.clients().isDraining()) {
        drain();
      }
    }
  }

  // The exchange's edge.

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
    peer =
        peer == null
            ? new Peer(channel(), settings.trustedProxies())
            : peer.under(settings.trustedProxies(), channel());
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
    if (settings.clients().isLeaving()) {
      framing.closeAfterResponse();
    }
    framing.frame(head, hasBody, requestUnfinished);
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
    if (state == State.CLOSING) {
      return;
    }
    if (!framing.keepsAlive() || settings.clients().isDraining()) {
      closeGracefully();
    } else if (requestUnfinished) {
      state = State.SKIPPING_BODY;
      source.setReading(true);
      timer.expireIn(Math.min(LINGER, settings.idleNanos()));
    } else {
      timer.expireIn(settings.idleNanos());
      state = channel().isWritable() ? State.IDLE : State.BACKED_UP;
      if (state == State.IDLE) {
        source.next();
      }
    }
  }

  @Override
  public void cut() {
    exchange = null;
    if (framing.isCloseDelimited()) {
      close(() -> Sockets.reset(channel()));
    } else {
      closeGracefully(); // the framing shows that the body is short
    }
  }

  @Override
  public void tunnel(
      HttpResponse head, UpstreamEdge upstream, Recorder recorder, Consumer<Outcome> onEnd) {
    exchange = null;
    timer.cancel();
    sendInterim(head);
    ctx.flush();
    Relay tunnel =
        new Relay(
            channel().eventLoop(),
            settings.tunnelNanos(),
            recorder,
            outcome -> {
              onEnd.accept(outcome.isFault() ? Outcome.SUCCESS : outcome); // it did answer
              settings.clients().remove(this);
            });
    if (!channel().isActive() || !source.canTunnel()) {
      upstream.abort();
      onEnd.accept(Outcome.CANCELLED);
      abort();
      return;
    }
    state = State.TUNNELLING;
    relay = tunnel;
    ByteBuf fromUpstream = upstream.tunnel(tunnel.upstreamLeg());
    source.tunnel(tunnel.clientLeg());
    tunnel.start(Unpooled.EMPTY_BUFFER, fromUpstream);
  }

  // Closing.

  @Override
  public void drain() {
    if ((state == State.IDLE && !source.hasInput()) || state == State.BACKED_UP) {
      closeGracefully();
    }
  }

  @Override
  public void abort() {
    if (relay != null) {
      relay.abort();
    } else {
      state = State.CLOSING;
      cancelExchange();
      Sockets.reset(channel());
    }
  }

  private void cancelExchange() {
    if (exchange != null) {
      exchange.cancel();
      exchange = null;
    }
  }

  private void closeGracefully() {
    boolean moreIsComing =
        distrusted || (requestUnfinished && framing.requestHasBody()) || source.hasInput();
    if (moreIsComing && !Sockets.isInputShutdown(channel())) {
      close(() -> Sockets.shutdownOutput(ctx, this::linger));
    } else {
      close(ctx::close);
    }
  }

  private void linger() {
    if (channel().isActive()) {
      timer.expireIn(Math.min(LINGER, settings.idleNanos()));
    }
  }

  /** Takes the last step once what was written has gone, which the idle timeout bounds. */
  private void close(Runnable lastStep) {
    state = State.CLOSING;
    source.discardInput();
    timer.expireIn(settings.idleNanos());
    Sockets.afterFlush(ctx, lastStep);
  }
}

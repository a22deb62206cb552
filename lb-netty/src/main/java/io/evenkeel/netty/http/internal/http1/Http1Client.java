package io.evenkeel.netty.http.internal.http1;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.http.exchange.RequestAttribute;
import io.evenkeel.netty.http.internal.HttpSettings;
import io.evenkeel.netty.http.internal.OwnAnswers;
import io.evenkeel.netty.http.internal.ProxyExchange;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.tcp.internal.Relay;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One client connection: serves its requests in turn, times the gaps between them, and ends it. */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class Http1Client extends ChannelInboundHandlerAdapter implements OpenClients.Client {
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

  private ChannelHandlerContext ctx;
  private Http1Request request;
  private Deadline timer;
  private State state = State.IDLE;

  private @Nullable Relay relay;
  private LeaseRequest attributes = LeaseRequest.any();

  Http1Client(HttpSettings settings, RequestSource source) {
    this.settings = settings;
    this.source = source;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;

    timer = new Deadline(channel().eventLoop(), this::timedOut);
    request = new Http1Request(this, ctx, source, timer);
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
      attach(attribute);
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

  private <T> void attach(RequestAttribute<T> attribute) {
    attributes = attributes.withAttribute(attribute.key(), attribute.value());
  }

  private void begin(HttpRequest head) {
    if (state == State.CLOSING || !channel().isActive()) {
      return;
    }
    state = State.EXCHANGING;
    settings = settings.latest().get();
    request.begin(head, attributes);
  }

  private void onContent(HttpContent content) {
    ProxyExchange exchange = request.exchange();
    if (content.decoderResult().isFailure()) {
      content.release();
      if (exchange != null) {
        exchange.refuse(Refusal.badRequest("the chunked body is malformed"));
      } else if (state == State.SKIPPING_BODY) {
        closeGracefully();
      }
      return;
    }
    request.onContent(content);
    if (exchange == null && state == State.SKIPPING_BODY && !request.isUnfinished()) {
      answered(true);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ProxyExchange exchange = request.exchange();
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
      ProxyExchange exchange = request.exchange();
      if (exchange != null) {
        exchange.onClientWritable();
      } else if (state == State.BACKED_UP) {
        answered(true);
      }
    }
    ctx.fireChannelWritabilityChanged();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    AfterCloseNotify.dropInput(ctx, event);
    if (event instanceof ChannelInputShutdownEvent) {
      if (request.exchange() != null) {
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
    if (!(failure
        instanceof PrematureChannelClosureException)) { // a host's aggregator, as a client leaves
      Sockets.log(channel(), failure);
    }
    Sockets.reset(channel());
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    state = State.CLOSING;
    request.cancel();
    timer.cancel();
    if (relay == null) {
      settings.clients().remove(this);
    }
  }

  private void timedOut() {
    ProxyExchange exchange = request.exchange();
    if (exchange != null) {
      exchange.timedOut();
    } else if (state == State.READING_HEAD) {
      OwnAnswers.refuse(
          settings,
          request,
          HttpMethod.GET,
          new Refusal(ProxyError.REQUEST_TIMEOUT, "the head took too long"));
    } else if (state == State.SKIPPING_BODY) {
      closeGracefully();
    } else if (state == State.IDLE && source.hasInput() && !source.isStalled()) {
      timer.expireIn(settings.idleNanos());
    } else if (!timer.extendIfSending(channel())) {
      if (request.endsWithConnection()) {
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

  HttpSettings settings() {
    return settings;
  }

  @Override
  public Channel channel() {
    return ctx.channel();
  }

  // How a request ends.

  void answered(boolean keepAlive) {
    if (state == State.CLOSING) {
      return;
    }
    if (!keepAlive || settings.clients().isDraining()) {
      closeGracefully();
    } else if (request.isUnfinished()) {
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

  void cut() {
    if (request.endsWithConnection()) {
      close(() -> Sockets.reset(channel()));
    } else {
      closeGracefully(); // the framing shows that the body is short
    }
  }

  void tunnel(UpstreamEdge upstream, Recorder recorder, Consumer<Outcome> onEnd) {
    timer.cancel();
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
      request.cancel();
      Sockets.reset(channel());
    }
  }

  private void closeGracefully() {
    boolean moreIsComing = request.mayGoOn() || source.hasInput();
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

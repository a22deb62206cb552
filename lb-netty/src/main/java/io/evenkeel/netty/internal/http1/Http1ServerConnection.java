package io.evenkeel.netty.internal.http1;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.internal.channel.ConnectionLimit;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.channel.workaround.AcceptBatches;
import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.evenkeel.netty.internal.stream.Acceptor.Form;
import io.evenkeel.netty.internal.stream.Cause;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's HTTP/1 connection. It serves the requests in turn, times the gaps between them, and
 * closes without destroying a response.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
public final class Http1ServerConnection extends ChannelInboundHandlerAdapter
    implements OpenClients.Client, ChannelAccount.Owner {
  /** Closing a socket with unread input resets it, so input is read for this long first. */
  private static final long LINGER = SECONDS.toNanos(30);

  /**
   * A client that was heard from within this time is probably about to send a request, which a
   * close would destroy. A drain waits for that request, and says in the response that the
   * connection closes.
   */
  private static final long BUSY_CLIENT_PAUSE = SECONDS.toNanos(2);

  /** Each state leads to the next or to CLOSING, and FINISHING leads back to IDLE. */
  private enum State {
    IDLE,
    /** Part of a head has come. Skipped if the head comes whole. */
    READING_HEAD,
    /** The stream's owner has the request, and runs the timeouts. */
    SERVING,
    /** The response is whole. Its last bytes, or the request's, are still on their way. */
    FINISHING,
    CLOSING
  }

  private final Acceptor acceptor;
  private final RequestSource source;
  private final OpenClients clients;

  private ChannelHandlerContext ctx;
  private ChannelAccount account;
  private Http1ServerStream stream;
  private Deadline timer;
  private ConnectionLimit.@Nullable Place place;
  private State state = State.IDLE;
  private LeaseRequest attributes = LeaseRequest.any();

  Http1ServerConnection(Acceptor acceptor, RequestSource source) {
    this.acceptor = acceptor;
    this.source = source;
    this.clients = acceptor.settings().clients();
  }

  /**
   * Sets up a client's pipeline with the library's own codec.
   *
   * @param http2 makes the handler that takes over if the client begins with HTTP/2's preface
   */
  public static void install(
      ChannelPipeline pipeline, Acceptor acceptor, Supplier<ChannelHandler> http2) {
    Http1Writer writer = new Http1Writer();
    RequestDecoder decoder =
        new RequestDecoder(writer, acceptor.settings().answersHalfClosed(), http2);
    pipeline.addLast(writer, decoder, new Http1ServerConnection(acceptor, decoder));
  }

  /**
   * A handler to stand behind the application's own codec. It resets a client that is not admitted.
   */
  public static ChannelHandler behindCodec(Acceptor acceptor, Predicate<Channel> admits) {
    return new DecodedRequests(acceptor, admits);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    Acceptor.Settings settings = acceptor.settings();
    account = ChannelAccount.claim(ctx, settings.budget(), this);
    stream = new Http1ServerStream(this, ctx, account, source);
    timer = new Deadline(ctx.executor(), this::onTimeout);
    place = ConnectionLimit.placeOf(channel());
    if (place != null) {
      place.closeWith(this::closeIfIdle);
    }
    if (!clients.add(this)) {
      state = State.CLOSING;
      ctx.close();
      return;
    }
    Sockets.keepAlive(channel());
    AcceptBatches.installOnListenerOf(channel());
    if (settings.answersHalfClosed()) {
      Sockets.allowHalfClosure(channel());
    }
    timer.expireIn(source.firstRequestNanos(settings));
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    state = State.CLOSING;
    timer.cancel();
    stream.close(Cause.CANCELLED);
    clients.remove(this);
  }

  @Override
  public Channel channel() {
    return ctx.channel();
  }

  private long idleNanos() {
    return acceptor.settings().idleNanos();
  }

  // The request.

  /** Attaches a value to the next request. */
  void attach(Acceptor.Attribute<?> attribute) {
    attributes = attribute.addTo(attributes);
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (message instanceof HttpRequest head) {
      onHead(head);
      attributes = LeaseRequest.any();
    }
    if (message instanceof HttpContent content) {
      onContent(content);
    } else if (!(message instanceof HttpObject)) {
      ctx.fireChannelRead(message);
    }
  }

  private void onHead(HttpRequest head) {
    if (state == State.CLOSING || !channel().isActive()) {
      return;
    }
    becomeBusy(State.SERVING);
    account.moveTo(acceptor.settings().budget());
    try {
      stream.begin(head);
    } catch (Refusal refusal) {
      refuse(refusal, head.method().equals(HttpMethod.HEAD) ? Form.HEAD_ONLY : Form.USUAL);
      return;
    }
    acceptor.accept(stream, head, attributes);
  }

  private void becomeBusy(State next) {
    state = next;
    timer.clear();
    if (place != null) {
      place.markBusy();
    }
  }

  private void refuse(Refusal refusal, Form form) {
    stream.distrustInput();
    acceptor.refuse(stream, refusal, form);
  }

  private void onContent(HttpContent content) {
    State before = state;
    if (content.decoderResult().isFailure()) {
      content.release();
      if (before == State.SERVING) {
        stream.onRefusal(Refusal.badRequest("the chunked body is malformed"));
      } else if (before == State.FINISHING) {
        closeGracefully();
      }
      return;
    }
    stream.onContent(content, before == State.SERVING);
    if (before == State.FINISHING && stream.hasRequestEnded()) {
      timer.expireIn(idleNanos());
      serveNextIfFinished();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    account.setInput(source.footprint());
    if (state == State.SERVING) {
      stream.onReadComplete();
    } else if (state == State.IDLE && source.isInHead()) {
      becomeBusy(State.READING_HEAD);
      timer.expireIn(acceptor.settings().requestHeadNanos());
    }
    account.afterRead();
  }

  // The response.

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext ctx) {
    if (state == State.SERVING && channel().isWritable()) {
      stream.onWritable();
    }
    ctx.fireChannelWritabilityChanged();
  }

  @Override
  public void onFlushed(boolean afterWaiting) {
    if (state == State.FINISHING) {
      stream.end(Cause.COMPLETED);
      if (afterWaiting && stream.hasRequestEnded()) {
        timer.expireIn(idleNanos());
      }
      serveNextIfFinished();
    } else if (state == State.SERVING && afterWaiting) {
      stream.onWritable();
    }
  }

  void finishResponse(boolean keepAlive) {
    if (state == State.CLOSING) {
      return;
    }
    if (!keepAlive || hasLostPlace()) {
      closeGracefully();
      return;
    }
    state = State.FINISHING;
    source.setReading(true);
    timer.expireIn(stream.hasRequestEnded() ? idleNanos() : Math.min(LINGER, idleNanos()));
    account.flushLater();
  }

  void cutResponse() {
    if (stream.endsWithConnection()) {
      closeAfterFlush(() -> Sockets.reset(channel()));
    } else {
      closeGracefully(); // the framing shows that the body is short
    }
  }

  private void serveNextIfFinished() {
    if (state != State.FINISHING || stream.listener != null || !stream.hasRequestEnded()) {
      return;
    }
    if (hasLostPlace()) {
      closeGracefully();
      return;
    }
    state = State.IDLE;
    if (place != null && !source.hasInput()) {
      place.markIdle();
    }
    source.next();
    if (clients.isDraining()) {
      drain();
    }
  }

  /** The application's handlers have answered a request themselves. */
  void onApplicationResponded() {
    attributes = LeaseRequest.any();
    if (state == State.IDLE) {
      timer.expireIn(idleNanos());
      // Its responses never say that the connection closes, so waiting for another is no use.
      if (clients.isDraining() || hasLostPlace()) {
        closeIfIdle();
      }
    }
  }

  // Timeouts and failures.

  private void onTimeout() {
    if (state == State.READING_HEAD) {
      refuse(new Refusal(ProxyError.REQUEST_TIMEOUT, "the head took too long"), Form.USUAL);
    } else if (state == State.FINISHING && !stream.hasRequestEnded()) {
      closeGracefully();
    } else if (state == State.IDLE && source.hasInput() && !source.isStalled()) {
      timer.expireIn(idleNanos());
    } else if (!timer.extendIfSending(channel())) {
      stream.end(Cause.IDLE_TIMEOUT);
      if (stream.endsWithConnection()) {
        Sockets.reset(channel());
      } else {
        ctx.close();
      }
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    AfterCloseNotify.dropInput(ctx, event);
    if (event instanceof ChannelInputShutdownEvent) {
      if (state == State.SERVING) {
        abort();
      } else {
        closeAfterFlush(ctx::close);
      }
    }
    ctx.fireUserEventTriggered(event);
  }

  /**
   * This can run inside a write by the stream's owner, so that hears of it only after the close.
   */
  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    // An application's aggregator throws this whenever a client leaves in mid-request.
    if (!(failure instanceof PrematureChannelClosureException)) {
      Sockets.log(channel(), failure);
    }
    Sockets.reset(channel());
  }

  @Override
  public void onOutOfMemory() {
    if (state == State.READING_HEAD) {
      refuse(new Refusal(ProxyError.OUT_OF_MEMORY, ""), Form.USUAL);
    }
    state = State.CLOSING;
    stream.end(Cause.OUT_OF_MEMORY);
  }

  // Closing.

  /** Whether responses should say that the connection closes. */
  boolean isLeaving() {
    return clients.isLeaving() || hasLostPlace();
  }

  private boolean hasLostPlace() {
    return place != null && place.isGivenUp();
  }

  @Override
  public void drain() {
    if (state == State.IDLE && !timer.shortenTo(BUSY_CLIENT_PAUSE)) {
      closeIfIdle();
    }
  }

  private void closeIfIdle() {
    if (state == State.IDLE && !source.hasInput()) {
      closeGracefully();
    }
  }

  @Override
  public void abort() {
    boolean idle = state == State.IDLE && !source.hasInput();
    state = State.CLOSING;
    stream.end(Cause.CANCELLED);
    if (idle) {
      ctx.close(); // a reset could destroy a response that the client has yet to read
    } else {
      Sockets.reset(channel());
    }
  }

  private void closeGracefully() {
    boolean moreIsComing = stream.clientMayGoOn() || source.hasInput();
    if (moreIsComing && !Sockets.isInputShutdown(channel())) {
      closeAfterFlush(() -> Sockets.shutdownOutput(ctx, this::linger));
    } else {
      closeAfterFlush(ctx::close);
    }
  }

  private void linger() {
    if (channel().isActive()) {
      timer.expireIn(Math.min(LINGER, idleNanos()));
    }
  }

  /** Takes the last step once all output has gone. The idle timeout bounds the wait. */
  private void closeAfterFlush(Runnable lastStep) {
    state = State.CLOSING;
    source.discardInput();
    timer.expireIn(idleNanos());
    Sockets.afterFlush(
        ctx,
        () -> {
          if (channel().isActive()) {
            stream.end(Cause.COMPLETED);
          }
          lastStep.run();
        });
    account.afterFlush();
  }
}

package io.evenkeel.netty.http.internal.http2;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.http.internal.HttpSettings;
import io.evenkeel.netty.http.internal.OwnAnswers;
import io.evenkeel.netty.http.internal.Peer;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.http2.Http2Codec;
import io.evenkeel.netty.internal.http2.Http2Connection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http2.Http2Error;
import org.jspecify.annotations.Nullable;

/**
 * One client's HTTP/2 connection: gives each stream an edge, and ends the connection gracefully.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
public final class Http2Client extends Http2Connection implements OpenClients.Client {
  private static final long WAIT_FOR_PING = SECONDS.toNanos(1);
  private static final long LINGER = SECONDS.toNanos(5);

  /**
   * Heads know no flow control, and stay queued when their stream is reset. Only a client that
   * resets streams and does not read can be owed more than this.
   */
  private static final long MOST_UNSENT = (long) Http2Codec.MOST_STREAMS * Http2Codec.LARGEST_HEAD;

  private enum State {
    OPEN,
    /** Told to open no more streams, but some may be on their way (RFC 9113 6.8). */
    WARNED,
    /** Told which stream is the last. */
    FINISHING,
    /** Closing at once could reset away a response that the client has yet to read. */
    LINGERING
  }

  private HttpSettings settings;
  private Deadline timer;
  private Peer peer;
  private State state = State.OPEN;
  private int lastStream = Integer.MAX_VALUE;

  private Http2Client(Http2Codec.Parts parts, HttpSettings settings) {
    super(parts);
    this.settings = settings;
  }

  public static ChannelHandler serve(HttpSettings settings) {
    return Http2Codec.forServer(parts -> new Http2Client(parts, settings));
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) throws Exception {
    timer = new Deadline(ctx.executor(), this::timedOut);
    peer = new Peer(ctx.channel(), settings.trustedProxies());
    super.handlerAdded(ctx);
    timer.expireIn(settings.idleNanos());
    if (!settings.clients().add(this)) {
      ctx.close();
    }
  }

  @Override
  protected void handlerRemoved0(ChannelHandlerContext ctx) throws Exception {
    super.handlerRemoved0(ctx);
    timer.cancel();
    // Behind the task in which the streams let go of their leases.
    ctx.executor().execute(() -> settings.clients().remove(this));
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) throws Exception {
    if (event instanceof ChannelInputShutdownEvent) {
      ctx.close(); // without window updates no response can be finished
    }
    super.userEventTriggered(ctx, event);
  }

  @Override
  protected @Nullable Http2Request accept(int streamId) {
    if (streamId > lastStream) {
      return null; // the GOAWAY has told the client so
    }
    if (state == State.OPEN) {
      timer.clear();
    }
    settings = settings.latest().get();
    peer = peer.under(settings.trustedProxies(), channel());
    Http2Request stream = new Http2Request(this, settings, peer);
    stream.open(streamId);
    if (settings.clients().isLeaving()) {
      drain();
    }
    if (channel().bytesBeforeWritable()
        > MOST_UNSENT + channel().config().getWriteBufferHighWaterMark()) {
      abort();
    }
    return stream;
  }

  @Override
  protected void handleServerHeaderDecodeSizeError(
      ChannelHandlerContext ctx, io.netty.handler.codec.http2.Http2Stream stream) {
    // For trailers there is an exchange already, which the stream's error cancels.
    if (hasStream(stream.id())) {
      super.handleServerHeaderDecodeSizeError(ctx, stream);
    } else {
      Http2Request request = accept(stream.id());
      if (request != null) {
        OwnAnswers.refuseUnread(settings, request);
      }
    }
  }

  @Override
  protected void onIdle() {
    if (state == State.OPEN && channel().isActive()) {
      timer.expireIn(settings.idleNanos());
    } else if (state == State.FINISHING) {
      linger();
    }
  }

  @Override
  protected void onPingAck() {
    if (state == State.WARNED) {
      finish();
    }
  }

  @Override
  protected void onCloseNotify() {
    // Once ours has gone, BoringSSL reports one for any record that comes.
    if (state != State.LINGERING) {
      super.onCloseNotify();
    }
  }

  private void timedOut() {
    if (state != State.LINGERING) {
      finish();
    } else if (!timer.extendIfSending(channel())) {
      context().close();
    }
  }

  @Override
  public Channel channel() {
    return context().channel();
  }

  @Override
  public void drain() {
    if (state == State.OPEN && channel().isActive()) {
      state = State.WARNED;
      sendGoAway();
      encoder().writePing(context(), false, 0, context().newPromise());
      timer.expireIn(WAIT_FOR_PING);
    }
  }

  @Override
  public void abort() {
    Sockets.reset(channel());
  }

  private void finish() {
    state = State.FINISHING;
    timer.clear();
    lastStream = connection().remote().lastStreamCreated();
    sendGoAway();
    if (!hasStreams()) {
      linger();
    }
  }

  private void linger() {
    if (channel().isActive()) {
      state = State.LINGERING;
      timer.expireIn(LINGER);
      context().executor().execute(() -> Sockets.shutdownOutput(context(), () -> {}));
    }
  }

  /**
   * Past Netty's state of the connection. If that knew the last stream, the body of a later one
   * that is already on its way would end all the others.
   */
  private void sendGoAway() {
    ChannelHandlerContext ctx = context();
    encoder()
        .frameWriter()
        .writeGoAway(
            ctx, lastStream, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, ctx.newPromise());
    flushSoon();
  }

  /**
   * Netty's own, after an error, must not take back a stream that was turned away (RFC 9113 6.8).
   */
  @Override
  public ChannelFuture goAway(
      ChannelHandlerContext ctx, int last, long code, ByteBuf debug, ChannelPromise promise) {
    return super.goAway(ctx, Math.min(last, lastStream), code, debug, promise);
  }
}

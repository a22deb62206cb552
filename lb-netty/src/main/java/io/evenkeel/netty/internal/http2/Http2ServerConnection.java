package io.evenkeel.netty.internal.http2;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.channel.ConnectionLimit;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.http2.StreamHistory.Closure;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http2.Http2Connection.Endpoint;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Exception.StreamException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's HTTP/2 connection: accepts its streams, and ends gracefully. */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
public final class Http2ServerConnection extends Http2Connection implements OpenClients.Client {
  private static final Logger LOG = LoggerFactory.getLogger(Http2ServerConnection.class);
  private static final long WAIT_FOR_PING = SECONDS.toNanos(1);
  private static final long LINGER = SECONDS.toNanos(5);

  /** The transitions lead only downward. */
  private enum State {
    OPEN,
    /** Told to open no more streams, but some may be on their way (RFC 9113 6.8). */
    WARNED,
    /** Told which stream is the last. */
    FINISHING,
    /** Closing at once could reset away a response that the client has yet to read. */
    LINGERING
  }

  private final Acceptor acceptor;
  private final OpenClients clients;
  private final StreamHistory history;

  /**
   * Heads know no flow control, and stay queued when their stream is reset. Only a client that
   * resets streams and does not read can be owed more than this.
   */
  private final long mostUnsent;

  /** Streams whose responses are whole, and that need a timer unless the next flush closes them. */
  private final ArrayDeque<Http2ServerStream> finishing = new ArrayDeque<>();

  private Deadline timer;
  private ConnectionLimit.@Nullable Place place;
  private State state = State.OPEN;
  private int lastStream = Integer.MAX_VALUE;

  private Http2ServerConnection(Http2Codec.Parts parts, Acceptor acceptor, StreamHistory history) {
    super(parts);
    this.history = history;
    this.mostUnsent =
        Math.max(128, requireNonNull(parts.settings().maxConcurrentStreams()))
            * HttpLimits.LARGEST_HEAD;
    this.acceptor = acceptor;
    this.clients = acceptor.settings().clients();
  }

  /** A handler for a client's pipeline, which expects the preface next. */
  public static ChannelHandler create(Acceptor acceptor) {
    Acceptor.Settings settings = acceptor.settings();
    StreamHistory history = new StreamHistory();
    return Http2Codec.forServer(
        settings.budget(),
        settings.streamsPerConnection(),
        history,
        parts -> new Http2ServerConnection(parts, acceptor, history));
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) throws Exception {
    timer = new Deadline(ctx.executor(), this::onTimeout);
    place = ConnectionLimit.placeOf(ctx.channel());
    if (place != null) {
      place.closeWith(this::makeRoom);
    }
    super.handlerAdded(ctx);
    onIdle();
    if (!clients.add(this)) {
      ctx.close();
    }
  }

  @Override
  protected void handlerRemoved0(ChannelHandlerContext ctx) throws Exception {
    super.handlerRemoved0(ctx);
    timer.cancel();
    // The streams end their leases in a task that is already queued, and this must follow it.
    ctx.executor().execute(() -> clients.remove(this));
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) throws Exception {
    if (event instanceof ChannelInputShutdownEvent) {
      ctx.close(); // without window updates no response can be finished
    }
    super.userEventTriggered(ctx, event);
  }

  @Override
  @Nullable Http2ServerStream accept(int streamId) {
    if (streamId > lastStream) {
      return null; // the GOAWAY has told the client so
    }
    if (state == State.OPEN) {
      timer.clear();
    }
    if (place != null) {
      place.markBusy();
    }
    account().moveTo(acceptor.settings().budget());
    Http2ServerStream stream = new Http2ServerStream(this, acceptor);
    stream.open(streamId);
    if (clients.isLeaving()) {
      drain();
    }
    if (channel().bytesBeforeWritable()
        > mostUnsent + channel().config().getWriteBufferHighWaterMark()) {
      abort();
    }
    return stream;
  }

  @Override
  protected void handleServerHeaderDecodeSizeError(
      ChannelHandlerContext ctx, io.netty.handler.codec.http2.Http2Stream stream) {
    // For trailers there is an exchange already, which the stream's error cancels.
    if (stream(stream.id()) != null) {
      super.handleServerHeaderDecodeSizeError(ctx, stream);
    } else {
      Http2ServerStream request = accept(stream.id());
      if (request != null) {
        Refusal refusal =
            new Refusal(ProxyError.FIELDS_TOO_LARGE, "the headers are too large or too many");
        acceptor.refuse(request, refusal, Acceptor.Form.EMPTY);
      }
    }
  }

  @Override
  protected void onStreamError(
      ChannelHandlerContext ctx, boolean outbound, Throwable cause, StreamException error) {
    int id = error.streamId();
    Http2Stream<?> stream = stream(id);
    if (!outbound && isClosed(id)) {
      onFrameAfterClose(ctx, error);
    } else if (!outbound
        && stream != null
        && stream.hasPeerEnded()
        && history.hasJustReadHeaders(id)
        && error.error() == Http2Error.PROTOCOL_ERROR) {
      var late = Http2Exception.streamError(id, Http2Error.STREAM_CLOSED, "the request has ended");
      super.onStreamError(ctx, false, late, (StreamException) late);
    } else if (!outbound
        && error.error() == Http2Error.PROTOCOL_ERROR
        && history.hasJustReadLastData(id)
        && stream instanceof Http2ServerStream request
        && request.mayEndShort()) {
      request.noteEndedShort();
      closeStreamRemote(connection().stream(id), ctx.newSucceededFuture());
    } else {
      super.onStreamError(ctx, outbound, cause, error);
      countAsClosed(id);
    }
  }

  /** Netty would answer every frame on a closed stream with a reset (RFC 9113 5.1, 5.1.1). */
  private void onFrameAfterClose(ChannelHandlerContext ctx, StreamException error) {
    int id = error.streamId();
    Closure closure = history.closureOf(id);
    if (closure == Closure.RESET_BY_PROXY) {
      return;
    }
    if (closure == Closure.RESET_BY_CLIENT || !history.hasJustReadHeaders(id)) {
      super.onStreamError(ctx, false, error, error);
    } else {
      Http2Error code =
          closure == Closure.SKIPPED ? Http2Error.PROTOCOL_ERROR : Http2Error.STREAM_CLOSED;
      onError(ctx, false, Http2Exception.connectionError(code, "HEADERS on closed stream %d", id));
    }
  }

  /**
   * Netty keeps no trace of a stream that it refused at its head. It would take the body, which is
   * already on its way, for frames on an idle stream and end all the others (RFC 9113 5.1).
   */
  private void countAsClosed(int streamId) {
    Endpoint<?> peer = connection().remote();
    if (!peer.isValidStreamId(streamId) || peer.mayHaveCreatedStream(streamId)) {
      return;
    }
    int limit = peer.maxActiveStreams();
    peer.maxActiveStreams(peer.numActiveStreams() + 1);
    try {
      peer.createStream(streamId, true).close();
    } catch (Http2Exception pastGoAway) {
      // Netty has sent a GOAWAY for an error, so the connection is ending anyway.
    } finally {
      peer.maxActiveStreams(limit);
    }
  }

  @Override
  void onGoAway(long code, ByteBuf text) {
    if (LOG.isDebugEnabled()) {
      LOG.debug("Client {} sent GOAWAY {}", channel().remoteAddress(), describeGoAway(code, text));
    }
  }

  /**
   * Lets a client send the rest of a body that will be dropped. The update goes ahead of the
   * response's last DATA frame, after which curl 7.88 reads no more until it has sent everything.
   */
  void liftWindow(int streamId) {
    var stream = connection().stream(streamId);
    try {
      if (stream != null) {
        decoder().flowController().incrementWindowSize(stream, 1 << 30);
      }
    } catch (Http2Exception failure) {
      onError(context(), false, failure);
    }
  }

  /**
   * Sends a frame that changes nothing, since the connection's window is no limit. When its own
   * last frame closes a stream, curl 7.88 notices only if something arrives afterwards.
   */
  void wakeClient() {
    encoder().frameWriter().writeWindowUpdate(context(), 0, 1, context().newPromise());
    flushSoon();
  }

  void timeAfterFlush(Http2ServerStream stream) {
    finishing.add(stream);
    flushSoon();
  }

  @Override
  void afterTurn() {
    for (Http2ServerStream stream; (stream = finishing.poll()) != null; ) {
      stream.startIdleTimerIfOpen();
    }
  }

  @Override
  void onIdle() {
    if (state == State.OPEN && channel().isActive()) {
      timer.expireIn(acceptor.settings().idleNanos());
      if (place != null) {
        place.markIdle();
      }
    } else if (state == State.FINISHING) {
      linger();
    }
  }

  @Override
  void onPingAck() {
    if (state == State.WARNED) {
      finish();
    }
  }

  @Override
  void onCloseNotify() {
    // Once ours has gone, BoringSSL reports one for any record that comes.
    if (state != State.LINGERING) {
      super.onCloseNotify();
    }
  }

  private void onTimeout() {
    if (state != State.LINGERING) {
      finish();
    } else if (!timer.extendIfSending(channel())) {
      context().close();
    }
  }

  /** Closes for the sake of a new client. Lingering would keep the socket past the limit. */
  private void makeRoom() {
    if (hasStreams()) {
      drain();
    } else if (channel().isActive()) {
      lastStream = connection().remote().lastStreamCreated();
      sendGoAway();
      Sockets.closeAfterFlush(context(), 1);
    }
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
   * Bypasses Netty's state of the connection. If that knew the last stream, the body of a later one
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
   * The GOAWAY that Netty sends after an error must not take back a stream that was turned away
   * (RFC 9113 6.8).
   */
  @Override
  public ChannelFuture goAway(
      ChannelHandlerContext ctx, int last, long code, ByteBuf debug, ChannelPromise promise) {
    return super.goAway(ctx, Math.min(last, lastStream), code, debug, promise);
  }
}

package io.evenkeel.netty.internal.http2;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.channel.FailureLog;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An HTTP/2 connection to an upstream, which many attempts share. */
public final class Http2ClientConnection extends Http2Connection {
  /** What a peer that names no limit can be trusted to take. Some end the connection over more. */
  public static final long USUAL_HEAD_LIMIT = 8000;

  private static final Logger LOG = LoggerFactory.getLogger(Http2ClientConnection.class);
  private static final int LAST_USABLE_STREAM = Integer.MAX_VALUE - 4;

  /** So many can all be cancelled at once, even on a connection that has retired for its resets. */
  public static final int DEFAULT_STREAMS = RecentResets.LIMIT / 2;

  private static final long PING_TIMEOUT = SECONDS.toNanos(1);

  /** Ending streams takes more certainty than retiring a connection, so a long pause is allowed. */
  private static final long SIGN_OF_LIFE_TIMEOUT = SECONDS.toNanos(20);

  private static final long NOT_ASKED = Long.MIN_VALUE;

  /** The transitions lead only downward. */
  private enum State {
    OPEN,
    /** It takes no more streams, and closes after the last. */
    RETIRED,
    /** It has closed, and one of its streams has reported that as the upstream's failure. */
    LOSS_REPORTED
  }

  private final Promise<Channel> ready;
  private final int mostStreams;
  private final UpstreamLimits limits;
  private @Nullable DeferredResets deferredResets;
  private State state = State.OPEN;
  private long headLimit = USUAL_HEAD_LIMIT;
  private @Nullable Future<?> pingTimeout;
  private long lastReadAt;

  /** When the upstream was asked for a sign of life, if nothing has come since. */
  private long askedAt = NOT_ASKED;

  /** A gRPC server ends a connection over repeated PINGs with no response between them. */
  private boolean mayPing = true;

  /** An upstream could fill the log by repeating its GOAWAY. */
  private boolean loggedGoAway;

  private Http2ClientConnection(
      Http2Codec.Parts parts, int mostStreams, UpstreamLimits limits, Promise<Channel> ready) {
    super(parts);
    this.mostStreams = mostStreams;
    this.limits = limits;
    this.ready = ready;
  }

  /** Adds the codec. The promise completes once the upstream's settings allow a stream. */
  public static void install(
      Channel channel, Budget budget, int mostStreams, Promise<Channel> ready) {
    UpstreamLimits limits = new UpstreamLimits();
    channel
        .pipeline()
        .addLast(
            Http2Codec.forClient(
                budget,
                limits,
                parts -> new Http2ClientConnection(parts, mostStreams, limits, ready)));
  }

  /** Null unless the channel speaks HTTP/2. */
  public static @Nullable Http2ClientConnection find(Channel channel) {
    return channel.pipeline().get(Http2ClientConnection.class);
  }

  /** A stream whose memory is charged to this budget. The caller must send its head at once. */
  public ClientStream newStream(Upstream upstream, Budget budget) {
    account().moveTo(budget);
    adjustWindow();
    return new Http2ClientStream(this, upstream);
  }

  public boolean hasRoom() {
    return !isRetired()
        && connection().local().canOpenStream()
        && connection().numActiveStreams() < mostStreams
        && (!hasStreams() || limits.allowAnotherStream());
  }

  public boolean takesHeadOf(long bytes) {
    return bytes <= headLimit;
  }

  /** False if the connection is lost and this was asked before: it is one failure, not many. */
  public boolean reportFailure() {
    boolean first = state != State.LOSS_REPORTED;
    if (!channel().isActive()) {
      state = State.LOSS_REPORTED;
    }
    return first;
  }

  public boolean isRetired() {
    return state != State.OPEN || !channel().isActive();
  }

  /** Takes no more streams, and closes after the last. */
  public void retire() {
    stopTakingStreams();
    if (!hasStreams()) {
      onIdle();
    }
  }

  private void stopTakingStreams() {
    state = state == State.OPEN ? State.RETIRED : state;
  }

  int nextStreamId() {
    int id = connection().local().incrementAndGetNextStreamId();
    if (id >= LAST_USABLE_STREAM) {
      stopTakingStreams();
    }
    return id;
  }

  // The upstream's limits.

  UpstreamLimits limits() {
    return limits;
  }

  public boolean isToTomcat() {
    return limits.isTomcat();
  }

  /** Admits streams as for Tomcat from the first, which may be opened before its PING comes. */
  public void presumeTomcat() {
    limits.presumeTomcat();
  }

  private void retireIfNearLimits() {
    if (state == State.OPEN && limits.areNear(now())) {
      retire();
    }
  }

  /** Lets no stream join the one that asks, and returns whether that has the connection alone. */
  boolean retireForSoleUse() {
    stopTakingStreams();
    return streamCount() == 1;
  }

  /** Every reset passes here, Netty's own included. The caller closes the stream. */
  @Override
  public ChannelFuture resetStream(
      ChannelHandlerContext ctx, int streamId, long code, ChannelPromise promise) {
    var stream = connection().stream(streamId);
    if (stream == null || stream.isResetSent()) {
      // What follows a stream's end is ignored (RFC 9113 5.1), and a reset would count against us.
      return promise.setSuccess();
    }
    if (limits.allowReset(now())) {
      ChannelFuture sent = super.resetStream(ctx, streamId, code, promise);
      retireIfNearLimits();
      return sent;
    }
    stopTakingStreams();
    deferredResets = deferredResets == null ? new DeferredResets(this, limits) : deferredResets;
    deferredResets.add(streamId, code);
    return promise.setSuccess();
  }

  @Override
  boolean takesSettings() {
    return limits.allowControlFrame();
  }

  /** Whether neither flow control nor a full socket would make a DATA frame wait. */
  boolean canWriteAtOnce(int streamId, int bytes) {
    var stream = connection().stream(streamId);
    var windows = encoder().flowController();
    return stream != null
        && channel().isWritable()
        && windows.windowSize(stream) >= bytes
        && windows.windowSize(connection().connectionStream()) >= bytes;
  }

  /** Turns queued data into frames now, without flushing. */
  void writePendingData() {
    try {
      encoder().flowController().writePendingBytes();
    } catch (Http2Exception failure) {
      onError(context(), true, failure);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) throws Exception {
    super.channelReadComplete(ctx);
    retireIfNearLimits();
  }

  // Liveness.

  /** Asks the upstream for a sign of life, and retires the connection if none comes. */
  void checkLiveness() {
    if (pingTimeout != null || isRetired() || !limits.allowControlFrame()) {
      return;
    }
    askForSignOfLife();
    pingTimeout = context().executor().schedule(this::retire, PING_TIMEOUT, NANOSECONDS);
  }

  /**
   * For a stream that may be silent: asks for a sign of life once the whole connection has been
   * silent for this long. Returns when to call again, which is 0 or less if the upstream is dead.
   */
  long watchLiveness(long silenceNanos) {
    long silence = now() - lastReadAt;
    if (silence < silenceNanos) {
      return silenceNanos - silence;
    }
    if (askedAt == NOT_ASKED) {
      if (!limits.allowControlFrame()) {
        return silenceNanos; // asking would end the connection, so TCP keep-alive must do
      }
      askForSignOfLife();
    }
    return askedAt + Math.min(silenceNanos, SIGN_OF_LIFE_TIMEOUT) - now();
  }

  private void askForSignOfLife() {
    askedAt = now();
    ChannelHandlerContext ctx = context();
    if (mayPing) {
      encoder().writePing(ctx, false, 0, ctx.newPromise());
    } else {
      // Empty settings must be acknowledged just as a PING must.
      encoder().writeSettings(ctx, new Http2Settings(), ctx.newPromise());
    }
    mayPing = false;
    flushSoon();
  }

  private void cancelPingTimeout() {
    if (pingTimeout != null) {
      pingTimeout.cancel(false);
      pingTimeout = null;
    }
  }

  @Override
  protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception {
    lastReadAt = now();
    askedAt = NOT_ASKED;
    cancelPingTimeout();
    super.decode(ctx, in, out);
  }

  @Override
  void onStreamFrame() {
    mayPing = true;
  }

  // The connection's start and end.

  @Override
  void onIdle() {
    if (state == State.RETIRED && channel().isActive()) {
      // Closing from within the frame that ended the last stream would confuse Netty's codec.
      context().executor().execute(this::sayGoodbye);
    }
  }

  private void sayGoodbye() {
    ChannelHandlerContext ctx = context();
    goAway(ctx, 0, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, ctx.newPromise());
    flush(ctx);
    Sockets.closeAfterFlush(ctx, 1);
  }

  @Override
  @Nullable Http2Stream<?> accept(int streamId) {
    return null;
  }

  @Override
  void onSettings(Http2Settings settings) {
    headLimit = requireNonNullElse(settings.maxHeaderListSize(), headLimit);
    // An upstream that allows no streams may soon allow some (RFC 9113 6.5.2).
    if (!ready.isDone() && hasRoom()) {
      // The first streams should follow the acknowledgement, and any further settings in this read.
      context().executor().execute(() -> ready.trySuccess(channel()));
    }
  }

  @Override
  void onGoAway(long code, ByteBuf text) {
    if (code != Http2Error.NO_ERROR.code() && !loggedGoAway) {
      FailureLog.note(channel(), "GOAWAY " + describeGoAway(code, text));
      loggedGoAway = true;
      FailureLog.warn(
          "Upstream " + channel().remoteAddress() + " sent GOAWAY", describeGoAway(code, text));
    } else if (LOG.isDebugEnabled()) {
      LOG.debug(
          "Upstream {} sent GOAWAY {}", channel().remoteAddress(), describeGoAway(code, text));
    }
    retire();
  }

  @Override
  public void onError(ChannelHandlerContext ctx, boolean outbound, Throwable failure) {
    if (Sockets.isOutOfMemory(failure)) {
      ready.tryFailure(failure);
    }
    super.onError(ctx, outbound, failure);
  }

  @Override
  protected void onConnectionError(
      ChannelHandlerContext ctx, boolean outbound, Throwable cause, Http2Exception error) {
    stopTakingStreams();
    ready.tryFailure(cause);
    super.onConnectionError(ctx, outbound, cause, error);
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) throws Exception {
    cancelPingTimeout();
    if (deferredResets != null) {
      deferredResets.cancel();
    }
    ready.tryFailure(new IOException("the upstream hung up instead of speaking HTTP/2"));
    super.channelInactive(ctx);
  }
}

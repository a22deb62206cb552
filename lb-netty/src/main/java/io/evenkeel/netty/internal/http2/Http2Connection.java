package io.evenkeel.netty.internal.http2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.stream.Cause;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.DefaultHttp2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP/2 connection, in either role. Confined to its event loop.
 *
 * <p>Frames are only noted on their streams as they are decoded. Once per turn of the loop the
 * streams act on what they have, and the connection is flushed. So many streams share a write, and
 * a request that is reset right after it is sent costs no upstream anything.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
abstract class Http2Connection extends Http2ConnectionHandler implements ChannelAccount.Owner {
  private final IntObjectMap<Http2Stream<?>> streams = new IntObjectHashMap<>();
  private final ArrayDeque<Http2Stream<?>> toDispatch = new ArrayDeque<>();
  private final Runnable dispatchAndFlush = this::dispatchAndFlush;
  private final Budget firstBudget;
  private final int firstWindow;
  private final UnfinishedHead unfinishedHead;
  private final FrameBatch batch = new FrameBatch();
  private final Http2ConnectionEncoder messages;

  private ChannelHandlerContext ctx;
  private ChannelAccount account;
  private ReceiveWindow window;
  private boolean flushScheduled;
  private long reads;

  /** What the open streams are told if the connection ends under them. */
  private Cause causeOfLoss = Cause.CONNECTION_LOST;

  @SuppressWarnings("this-escape") // Netty wants the listener now, and calls it only later
  Http2Connection(Http2Codec.Parts parts) {
    super(parts.decoder(), parts.encoder(), parts.settings(), true, true);
    firstBudget = parts.budget();
    firstWindow = requireNonNull(parts.settings().initialWindowSize());
    unfinishedHead = new UnfinishedHead(parts.decoder().connection().isServer());
    parts.decoder().frameListener(new FrameListener(this));
    messages =
        new DefaultHttp2ConnectionEncoder(
            parts.encoder().connection(),
            new BatchingFrameWriter(parts.encoder().frameWriter(), batch, parts.observer()));
    messages.lifecycleManager(this);
  }

  /** A stream for a request that the peer has begun, or null to ignore it. */
  abstract @Nullable Http2Stream<?> accept(int streamId);

  /** The last open stream has closed. */
  abstract void onIdle();

  void onSettings(Http2Settings settings) {}

  abstract void onGoAway(long code, ByteBuf text);

  /** Whether the peer can be sent SETTINGS now. */
  boolean takesSettings() {
    return true;
  }

  void onPingAck() {}

  /** A head or data has come, on any stream. */
  void onStreamFrame() {}

  /** The streams have acted on this turn's input, and the connection has been flushed. */
  void afterTurn() {}

  /** No frame can follow TLS's close_notify, though the peer may hold its FIN back. */
  void onCloseNotify() {
    ctx.close();
  }

  // From the channel.

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) throws Exception {
    this.ctx = ctx;
    ctx.pipeline().addBefore(ctx.name(), null, batch);
    account = ChannelAccount.claim(ctx, firstBudget, this);
    window = new ReceiveWindow(firstWindow, now());
    connection().addListener(new StreamClosings());
    super.handlerAdded(ctx);
    // The streams' windows bound the memory. A shared one would let a stalled stream stop the rest.
    decoder().flowController().incrementWindowSize(connection().connectionStream(), 1 << 30);
    flushSoon();
  }

  @Override
  protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) throws Exception {
    int start = in.readerIndex();
    super.decode(ctx, in, out);
    unfinishedHead.onConsumed(in, start);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) throws Exception {
    reads++;
    adjustWindow();
    if (Sockets.unsentBytes(channel()) > 0 || !channel().config().isAutoRead()) {
      super.channelReadComplete(ctx); // flushes, so that answers to control frames cannot pile up
    } else {
      discardSomeReadBytes();
      ctx.fireChannelReadComplete();
      flushSoon();
    }
    account.setInput(internalBuffer().capacity() + unfinishedHead.footprint());
    account.afterRead();
  }

  @Override
  public void flush(ChannelHandlerContext ctx) {
    super.flush(ctx);
    account.afterFlush();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) throws Exception {
    if (AfterCloseNotify.dropInput(ctx, event)) {
      onCloseNotify();
    }
    super.userEventTriggered(ctx, event);
  }

  // Failures.

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) throws Exception {
    if (Http2CodecUtil.getEmbeddedHttp2Exception(failure) != null) {
      super.exceptionCaught(ctx, failure);
    } else {
      fail(failure);
    }
  }

  /** Netty sends whatever its codec catches here, and would report it to the peer alone. */
  @Override
  public void onError(ChannelHandlerContext ctx, boolean outbound, Throwable failure) {
    if (Sockets.isOutOfMemory(failure)) {
      fail(failure);
    } else {
      super.onError(ctx, outbound, failure);
    }
  }

  private void fail(Throwable failure) {
    causeOfLoss = Cause.of(failure, causeOfLoss);
    Sockets.log(ctx.channel(), failure);
    ctx.close();
  }

  @Override
  public final void onOutOfMemory() {
    causeOfLoss = Cause.OUT_OF_MEMORY;
  }

  @Override
  protected void onStreamError(
      ChannelHandlerContext ctx,
      boolean outbound,
      Throwable cause,
      Http2Exception.StreamException error) {
    if (isExcludedByGoAway(error.streamId())) {
      // A Netty server would take a reset of a stream that it never opened for a protocol error,
      // and end the other streams too.
      return;
    }
    Http2Stream<?> stream = streams.get(error.streamId());
    if (stream != null) {
      Cause seen =
          error.error() == Http2Error.REFUSED_STREAM ? Cause.NOT_PROCESSED : Cause.MALFORMED;
      stream.noteBroken(causeOfLoss == Cause.CONNECTION_LOST ? seen : causeOfLoss);
    }
    super.onStreamError(ctx, outbound, cause, error);
    closeAfterReset(error.streamId());
  }

  /** Whether the stream was open once, or was skipped, and Netty has forgotten it. */
  final boolean isClosed(int streamId) {
    return connection().stream(streamId) == null && connection().streamMayHaveExisted(streamId);
  }

  /** A GOAWAY's code and text, fit for a log line. */
  static String describeGoAway(long code, ByteBuf text) {
    Http2Error error = Http2Error.valueOf(code);
    String start = text.toString(text.readerIndex(), Math.min(text.readableBytes(), 1024), UTF_8);
    return (error == null ? "code " + code : error.name()) + " " + Text.quoted(start);
  }

  /** Whether the peer's GOAWAY has said that it will not process this stream of ours. */
  final boolean isExcludedByGoAway(int streamId) {
    return connection().goAwayReceived()
        && connection().local().isValidStreamId(streamId)
        && streamId > connection().local().lastStreamKnownByPeer();
  }

  // Flow control.

  /** Tells the peer if the budget calls for another window. The caller flushes. */
  final void adjustWindow() {
    if (!takesSettings()) {
      return;
    }
    Http2Settings change = window.follow(account.ledger().budget(), ctx.executor().ticker());
    if (change != null && channel().isActive()) {
      encoder().writeSettings(ctx, change, ctx.newPromise());
    }
  }

  /**
   * Netty sends a window update only when data is consumed. A stream that holds none, and whose
   * window has just shrunk to nothing, would wait for ever.
   */
  final void onSettingsAck() throws Http2Exception {
    connection()
        .forEachActiveStream(
            active -> {
              Http2Stream<?> stream = streams.get(active.id());
              if (stream != null && !stream.holdsInput()) {
                decoder().flowController().incrementWindowSize(active, 0);
              }
              return true;
            });
  }

  final void returnWindow(int streamId, int bytes) {
    try {
      decoder().flowController().consumeBytes(connection().stream(streamId), bytes);
    } catch (Http2Exception failure) {
      onError(ctx, false, failure);
    }
  }

  final boolean hasSendWindow(int streamId) {
    var stream = connection().stream(streamId);
    return stream != null && encoder().flowController().windowSize(stream) > 0;
  }

  // For the streams.

  public final Channel channel() {
    return ctx.channel();
  }

  final ChannelHandlerContext context() {
    return ctx;
  }

  /**
   * The encoder for heads and data, which batches them. It shares its state with {@link
   * #encoder()}, whose limits on control frames cannot be had with another frame writer.
   */
  final Http2ConnectionEncoder messages() {
    return messages;
  }

  final ChannelAccount account() {
    return account;
  }

  final long now() {
    return ctx.executor().ticker().nanoTime();
  }

  /** Grows whenever anything arrives. */
  final long reads() {
    return reads;
  }

  final @Nullable Http2Stream<?> stream(int streamId) {
    return streams.get(streamId);
  }

  final boolean hasStreams() {
    return !streams.isEmpty();
  }

  final int streamCount() {
    return streams.size();
  }

  final void register(int streamId, Http2Stream<?> stream) {
    streams.put(streamId, stream);
  }

  final void unregister(int streamId) {
    if (streams.remove(streamId) != null && streams.isEmpty()) {
      onIdle();
    }
  }

  final void sendReset(int streamId, Http2Error error) {
    resetStream(ctx, streamId, error.code(), ctx.newPromise());
    closeAfterReset(streamId);
  }

  /**
   * Netty closes a stream only once its reset has been written. A peer that has stopped reading
   * would keep the stream open for ever, and the connection with it.
   */
  private void closeAfterReset(int streamId) {
    flushSoon();
    if (!ctx.executor().isShutdown()) {
      ctx.executor()
          .execute(
              () -> {
                var stream = connection().stream(streamId);
                if (stream != null) {
                  stream.close();
                }
              });
    }
  }

  final void dispatchSoon(Http2Stream<?> stream) {
    toDispatch.add(stream);
    flushSoon();
  }

  final void flushSoon() {
    if (!flushScheduled && !ctx.executor().isShutdown()) {
      flushScheduled = true;
      ctx.executor().execute(dispatchAndFlush);
    }
  }

  private void dispatchAndFlush() {
    for (Http2Stream<?> stream; (stream = toDispatch.poll()) != null; ) {
      try {
        stream.dispatch();
      } catch (RuntimeException | OutOfMemoryError failure) {
        fail(failure);
      }
    }
    flushScheduled = false;
    if (channel().isActive()) {
      flush(ctx);
    }
    afterTurn();
  }

  private final class StreamClosings extends Http2ConnectionAdapter {
    @Override
    public void onStreamClosed(io.netty.handler.codec.http2.Http2Stream closed) {
      Http2Stream<?> stream = streams.get(closed.id());
      if (stream != null) {
        stream.noteClosed(isExcludedByGoAway(closed.id()) ? Cause.NOT_PROCESSED : causeOfLoss);
      }
    }
  }
}

package io.evenkeel.netty.internal.http2;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.evenkeel.netty.internal.message.ProxyError;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.ArrayDeque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP/2 connection, in either role. Confined to its event loop.
 *
 * <p>Frames are only noted on their streams as they are decoded. Once per turn of the loop the
 * streams act on what they have, and the connection is flushed. So many streams share a write, and
 * a request that is reset in the same breath costs no upstream anything.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
public abstract class Http2Connection extends Http2ConnectionHandler {
  private static final int MOST_SETTINGS = 1000;
  private static final long FLOOD_WINDOW = SECONDS.toNanos(Http2Codec.FLOOD_WINDOW_SECONDS);

  private final IntObjectMap<Http2Stream> ends = new IntObjectHashMap<>();
  private final ArrayDeque<Http2Stream> withNews = new ArrayDeque<>();
  private final Runnable settle = this::settle;

  private ChannelHandlerContext ctx;
  private boolean settling;
  private long reads;
  private int recentSettings;
  private long settingsCountedSince;

  @SuppressWarnings(
      "this-escape") // Netty's builder wants the listener now, and calls it only later
  protected Http2Connection(Http2Codec.Parts parts) {
    super(parts.decoder(), parts.encoder(), parts.settings(), true, true);
    parts.decoder().frameListener(new Frames());
  }

  /** The end for a stream that the peer has opened, or null to ignore it. */
  protected abstract @Nullable Http2Stream accept(int streamId);

  /** The last open stream has closed. */
  protected abstract void onIdle();

  protected void onSettings(Http2Settings settings) {}

  protected void onGoAway() {}

  protected void onPingAck() {}

  /** No frame can follow, though the peer may hold its FIN back. */
  protected void onCloseNotify() {
    ctx.close();
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) throws Exception {
    this.ctx = ctx;

    connection().addListener(new Closings());
    super.handlerAdded(ctx);
    // Each stream's window bounds its memory. A shared limit would only let one starve the rest.
    decoder().flowController().incrementWindowSize(connection().connectionStream(), 1 << 30);
    flushSoon();
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) throws Exception {
    reads++;
    super.channelReadComplete(ctx);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) throws Exception {
    if (AfterCloseNotify.dropInput(ctx, event)) {
      onCloseNotify();
    }
    super.userEventTriggered(ctx, event);
  }

  @Override
  protected void onStreamError(
      ChannelHandlerContext ctx,
      boolean outbound,
      Throwable cause,
      Http2Exception.StreamException error) {
    if (isDisowned(error.streamId())) {
      // Its unsent data has been dropped. A Netty server would take a reset of a stream that it
      // never opened for a protocol error, and end the others too.
      return;
    }
    Http2Stream end = ends.get(error.streamId());
    if (end != null) {
      end.broke(
          error.error() == Http2Error.REFUSED_STREAM
              ? ProxyError.NOT_PROCESSED
              : ProxyError.RESPONSE_MALFORMED);
    }
    super.onStreamError(ctx, outbound, cause, error);
    countAsClosed(error.streamId());
    closeAfterReset(error.streamId());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) throws Exception {
    if (Http2CodecUtil.getEmbeddedHttp2Exception(failure) != null) {
      super.exceptionCaught(ctx, failure);
    } else {
      Sockets.log(ctx.channel(), failure);
      ctx.close();
    }
  }

  public final ChannelHandlerContext context() {
    return ctx;
  }

  /** Grows whenever anything arrives. */
  public final long reads() {
    return reads;
  }

  protected final boolean hasStream(int streamId) {
    return ends.containsKey(streamId);
  }

  protected final boolean hasStreams() {
    return !ends.isEmpty();
  }

  public final void flushSoon() {
    if (!settling && !ctx.executor().isShutdown()) {
      settling = true;
      ctx.executor().execute(settle);
    }
  }

  /**
   * Netty closes a stream only once its reset has been written. A peer that has stopped reading
   * would keep the stream open for ever, and the connection with it.
   */
  final void closeAfterReset(int streamId) {
    flushSoon();
    if (!ctx.executor().isShutdown()) {
      ctx.executor()
          .execute(
              () ->
                  Optional.ofNullable(connection().stream(streamId))
                      .ifPresent(io.netty.handler.codec.http2.Http2Stream::close));
    }
  }

  final void register(int streamId, Http2Stream end) {
    ends.put(streamId, end);
  }

  final void unregister(int streamId) {
    if (ends.remove(streamId) != null && ends.isEmpty()) {
      onIdle();
    }
  }

  final void dispatchSoon(Http2Stream end) {
    withNews.add(end);
    flushSoon();
  }

  /**
   * Netty keeps no trace of a stream that it turned away at its head. It would take the body, which
   * is already on its way, for frames on an idle stream and end all the others (RFC 9113 5.1).
   */
  private void countAsClosed(int streamId) {
    io.netty.handler.codec.http2.Http2Connection.Endpoint<?> peer = connection().remote();
    if (!connection().isServer()
        || !peer.isValidStreamId(streamId)
        || peer.mayHaveCreatedStream(streamId)) {
      return;
    }
    int limit = peer.maxActiveStreams();
    peer.maxActiveStreams(peer.numActiveStreams() + 1);
    try {
      peer.createStream(streamId, true).close();
    } catch (Http2Exception pastGoAway) {
      // Netty has sent one for an error, so the connection is ending anyway.
    } finally {
      peer.maxActiveStreams(limit);
    }
  }

  /** Whether the peer's GOAWAY has said that it will not process this stream of ours. */
  private boolean isDisowned(int streamId) {
    return connection().goAwayReceived()
        && connection().local().isValidStreamId(streamId)
        && streamId > connection().local().lastStreamKnownByPeer();
  }

  private void settle() {
    for (Http2Stream end; (end = withNews.poll()) != null; ) {
      try {
        end.dispatch();
      } catch (RuntimeException failure) {
        Sockets.log(ctx.channel(), failure);
        ctx.close();
      }
    }
    settling = false;
    if (ctx.channel().isActive()) {
      flush(ctx);
    }
  }

  private final class Closings extends Http2ConnectionAdapter {
    @Override
    public void onStreamClosed(io.netty.handler.codec.http2.Http2Stream stream) {
      Http2Stream end = ends.get(stream.id());
      if (end != null) {
        end.closed(isDisowned(stream.id()) ? ProxyError.NOT_PROCESSED : ProxyError.CONNECTION_LOST);
      }
    }
  }

  private final class Frames extends Http2FrameAdapter {
    @Override
    public void onHeadersRead(
        ChannelHandlerContext ctx, int id, Http2Headers headers, int padding, boolean last) {
      Http2Stream end = ends.containsKey(id) ? ends.get(id) : accept(id);
      if (end != null) {
        end.noteHeaders(headers, last);
      }
    }

    @Override
    public void onHeadersRead(
        ChannelHandlerContext ctx,
        int id,
        Http2Headers headers,
        int parent,
        short weight,
        boolean exclusive,
        int padding,
        boolean last) {
      onHeadersRead(ctx, id, headers, padding, last);
    }

    @Override
    public int onDataRead(
        ChannelHandlerContext ctx, int id, ByteBuf data, int padding, boolean last) {
      Http2Stream end = ends.get(id);
      if (end == null) {
        return data.readableBytes() + padding;
      }
      end.noteData(data, last);
      return padding; // the data's share of the window returns once it has been passed on
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext ctx, int id, long code) {
      Http2Stream end = ends.get(id);
      if (end != null) {
        end.broke(
            code == Http2Error.REFUSED_STREAM.code()
                ? ProxyError.NOT_PROCESSED
                : code == Http2Error.CANCEL.code()
                    ? ProxyError.STREAM_CANCELLED
                    : ProxyError.RESPONSE_INCOMPLETE);
      }
    }

    @Override
    public void onSettingsRead(ChannelHandlerContext ctx, Http2Settings settings)
        throws Http2Exception {
      long now = ctx.executor().ticker().nanoTime();
      if (now - settingsCountedSince > FLOOD_WINDOW) {
        settingsCountedSince = now;
        recentSettings = 0;
      }
      if (++recentSettings > MOST_SETTINGS) {
        throw Http2Exception.connectionError(Http2Error.ENHANCE_YOUR_CALM, "too many SETTINGS");
      }
      onSettings(settings);
    }

    @Override
    public void onWindowUpdateRead(ChannelHandlerContext ctx, int id, int increment) {
      Http2Stream end = ends.get(id);
      if (end != null) {
        end.noteGrant();
      }
    }

    @Override
    public void onGoAwayRead(ChannelHandlerContext ctx, int lastId, long code, ByteBuf debug) {
      onGoAway();
    }

    @Override
    public void onPingAckRead(ChannelHandlerContext ctx, long data) {
      onPingAck();
    }
  }
}

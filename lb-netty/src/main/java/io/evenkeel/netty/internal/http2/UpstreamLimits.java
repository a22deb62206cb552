package io.evenkeel.netty.internal.http2;

import static io.evenkeel.netty.internal.http2.OverheadCredit.CONTROL_FRAME;
import static io.evenkeel.netty.internal.http2.OverheadCredit.RESET;
import static io.evenkeel.netty.internal.http2.OverheadCredit.USEFUL_FRAME;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Settings;

/**
 * What an upstream will still take on one connection before it ends that as a flood. Servers do not
 * announce these limits, and count the frames of all the proxy's clients as one peer's. Confined to
 * the event loop.
 *
 * <p>Tomcat's limit is so low that three cancelled requests can reach it. Keeping to it can delay
 * resets and data, so it binds only an upstream that is recognised as Tomcat.
 */
final class UpstreamLimits extends FrameObserver {
  /** An upload that is cut off may be reset by both sides. */
  private static final int UPLOAD_RESERVE = 2 * RESET;

  private static final Http2Settings TOMCAT_SETTINGS =
      new Http2Settings().maxConcurrentStreams(100);

  private enum Server {
    /** It has sent neither a PING nor a response. */
    UNKNOWN,
    /** The same, but its settings or an earlier connection suggest that Tomcat's PING is due. */
    PRESUMED_TOMCAT,
    /** It greeted the connection with a PING whose payload is 1. */
    TOMCAT,
    OTHER
  }

  private final RecentResets resets = new RecentResets();
  private final OverheadCredit credit = new OverheadCredit();
  private Server server = Server.UNKNOWN;
  private int newestStream;

  /** The open streams whose request bodies have yet to end. */
  private int uploads;

  boolean isTomcat() {
    return server == Server.TOMCAT;
  }

  void presumeTomcat() {
    recognise(Server.PRESUMED_TOMCAT);
  }

  /** Whether it is time for a new connection. What is left is for the streams that are open. */
  boolean areNear(long now) {
    return resets.count(now) >= RecentResets.LIMIT / 2
        || (isTomcat() && credit.balance() + USEFUL_FRAME < RESET);
  }

  /**
   * Whether a stream may join those that are open. On Tomcat none joins an upload, whose client
   * could use up the credit, and the credit must cover the new stream if that is an upload.
   */
  boolean allowAnotherStream() {
    boolean mayBeTomcat = isTomcat() || server == Server.PRESUMED_TOMCAT;
    return !mayBeTomcat || (uploads == 0 && credit.balance() + USEFUL_FRAME >= UPLOAD_RESERVE);
  }

  boolean allowReset(long now) {
    return resets.count(now) < RecentResets.LIMIT && (!isTomcat() || spareCredit() >= RESET);
  }

  boolean allowControlFrame() {
    return !isTomcat() || credit.balance() >= CONTROL_FRAME;
  }

  /** Whether Tomcat would take this DATA frame next, whichever server the upstream is. */
  boolean haveCreditForData(int size) {
    return credit.costOfData(size) <= Math.max(0, spareCredit());
  }

  /** Whether the upstream has been sent more than Tomcat takes by default. */
  boolean areExceeded() {
    return credit.balance() < 0;
  }

  private long spareCredit() {
    return credit.balance() - (long) uploads * UPLOAD_RESERVE;
  }

  void onUploadStarted() {
    uploads++;
  }

  /** For an upload that the proxy cuts off, pays now for the reset that may come in answer. */
  void onUploadEnded(boolean cutOff) {
    uploads--;
    if (cutOff) {
      credit.spend(RESET);
    }
  }

  // The frames.

  @Override
  void onHeaders(Direction direction, int streamId) {
    if (direction == Direction.INBOUND) {
      recognise(Server.OTHER);
    } else if (streamId > newestStream) {
      newestStream = streamId;
      credit.earn();
    }
  }

  @Override
  public void logData(
      Direction direction,
      ChannelHandlerContext ctx,
      int streamId,
      ByteBuf data,
      int padding,
      boolean last) {
    if (direction == Direction.INBOUND || last) {
      credit.earn();
    } else {
      credit.spendOnData(data.readableBytes());
    }
  }

  /** Netty also limits the resets that it is made to send for errors. */
  @Override
  public void logRstStream(
      Direction direction, ChannelHandlerContext ctx, int streamId, long code) {
    credit.spend(RESET);
    if (direction == Direction.OUTBOUND
        || (code != Http2Error.NO_ERROR.code() && code != Http2Error.CANCEL.code())) {
      resets.add(ctx.executor().ticker().nanoTime());
    }
  }

  @Override
  public void logSettings(Direction direction, ChannelHandlerContext ctx, Http2Settings settings) {
    if (direction == Direction.OUTBOUND) {
      credit.spend(CONTROL_FRAME * Math.max(1, settings.size()));
    } else if (settings.equals(TOMCAT_SETTINGS)) {
      presumeTomcat();
    }
  }

  @Override
  public void logPing(Direction direction, ChannelHandlerContext ctx, long data) {
    if (direction == Direction.OUTBOUND) {
      credit.spend(CONTROL_FRAME);
    } else {
      recognise(data == 1 ? Server.TOMCAT : Server.OTHER);
    }
  }

  private void recognise(Server seen) {
    server = server == Server.UNKNOWN || server == Server.PRESUMED_TOMCAT ? seen : server;
  }
}

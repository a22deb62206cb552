package io.evenkeel.netty.internal.http2;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.message.ProxyError;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * This side's end of one HTTP/2 stream, with flow control both ways. Confined to its event loop.
 *
 * <p>Inbound data waits here while the subclass is not reading. Its share of the stream's window is
 * returned only once it has been passed on, so the peer stops, and no other stream does.
 */
public abstract class Http2Stream {
  /** What a queued frame costs beyond its payload, so that tiny ones add up too. */
  private static final int FRAME_OVERHEAD = 96;

  private static final int MOST_HEADS = 100;

  protected final Http2Connection link;
  private int id;

  private final ArrayDeque<Http2Headers> heads = new ArrayDeque<>(1);
  private final HeldBytes data = new HeldBytes();
  private int headCount;
  private boolean gotFinalHead;
  private boolean endedWithHead;
  private @Nullable Http2Headers trailers;
  private boolean peerEnded;
  private boolean endDelivered;
  private @Nullable ProxyError breakage;
  private boolean reading = true;
  private boolean queuedForDispatch;

  private long unsent;
  private boolean wasGranted;
  private long grantedAt;
  private boolean sentEnd;
  private boolean closed;
  private boolean detached;

  protected Http2Stream(Http2Connection link) {
    this.link = link;
  }

  /** An interim or final head. If it is {@code last}, an empty last content follows at once. */
  protected abstract void onHead(Http2Headers head, boolean last);

  protected abstract void onContent(HttpContent content);

  protected abstract void onReadComplete();

  protected abstract void onWritable();

  /** The stream was reset or lost before both sides had ended it. Nothing follows. */
  protected abstract void onBroken(ProxyError error);

  /** The stream has closed, in any way. */
  protected void onClosed() {}

  public final void open(int streamId) {
    id = streamId;
    link.register(streamId, this);
  }

  // From the link.

  final void noteHeaders(Http2Headers headers, boolean last) {
    if (gotFinalHead) {
      trailers = headers;
    } else if (++headCount > MOST_HEADS) {
      malformed();
      return;
    } else {
      CharSequence status = headers.status();
      gotFinalHead = last || status == null || status.isEmpty() || status.charAt(0) != '1';
      endedWithHead = last;
      heads.add(headers);
    }
    peerEnded = last;
    dispatchSoon();
  }

  final void noteData(ByteBuf bytes, boolean last) {
    if (!gotFinalHead) {
      malformed();
    } else if (!detached) {
      data.add(bytes);
      peerEnded = last;
      dispatchSoon();
    }
  }

  final void noteGrant() {
    wasGranted = true;
    grantedAt = link.context().executor().ticker().nanoTime();
  }

  final void broke(ProxyError error) {
    if (breakage == null) {
      breakage =
          error == ProxyError.CONNECTION_LOST && headCount > 0
              ? ProxyError.RESPONSE_INCOMPLETE
              : error;
      dispatchSoon();
    }
  }

  final void closed(ProxyError unlessFinished) {
    closed = true;
    if (!peerEnded || !sentEnd) {
      broke(unlessFinished);
    }
    onClosed();
    link.unregister(id);
  }

  final void dispatch() {
    queuedForDispatch = false;
    for (Http2Headers head; !detached && (head = heads.poll()) != null; ) {
      onHead(head, endedWithHead && heads.isEmpty());
    }
    if (!detached && !endDelivered && (reading || peerEnded || breakage != null)) {
      deliverContent();
    }
    if (!detached) {
      onReadComplete();
    }
    if (!detached && breakage != null) {
      detach();
      onBroken(breakage);
    }
  }

  private void deliverContent() {
    int size = data.size();
    if (peerEnded) {
      endDelivered = true;
      HttpHeaders fields;
      try {
        fields =
            trailers == null ? EmptyHttpHeaders.INSTANCE : HeaderConversion.readTrailers(trailers);
      } catch (IllegalArgumentException unwritable) {
        malformed();
        return;
      }
      onContent(new DefaultLastHttpContent(data.take(), fields));
    } else if (size > 0) {
      onContent(new DefaultHttpContent(data.take()));
      returnWindow(size);
    }
  }

  private void returnWindow(int bytes) {
    try {
      link.decoder().flowController().consumeBytes(link.connection().stream(id), bytes);
    } catch (Http2Exception failure) {
      link.onError(link.context(), false, failure);
    }
  }

  private void malformed() {
    broke(ProxyError.RESPONSE_MALFORMED);
    sendReset(Http2Error.PROTOCOL_ERROR);
  }

  private void dispatchSoon() {
    if (!queuedForDispatch && !detached) {
      queuedForDispatch = true;
      link.dispatchSoon(this);
    }
  }

  // For the subclass.

  public final void setReading(boolean reading) {
    this.reading = reading;
    if (reading && data.size() > 0) {
      dispatchSoon();
    }
  }

  public final boolean isWritable() {
    return unsent < HeldBytes.LIMIT;
  }

  /**
   * The peer shows progress by granting window or, if it has granted plenty, by emptying the
   * socket.
   */
  public final boolean extendIfMoving(Deadline timer) {
    if (wasGranted
        && timer.extendIfMoved(link.context().executor().ticker().nanoTime() - grantedAt)) {
      return true;
    }
    io.netty.handler.codec.http2.Http2Stream stream = link.connection().stream(id);
    return stream != null
        && unsent > 0
        && link.encoder().flowController().windowSize(stream) > 0
        && timer.extendIfSending(link.context().channel());
  }

  public final void flush() {
    link.flushSoon();
  }

  /** Does nothing once this side has ended the stream, as a head without a body does. */
  public final void sendContent(HttpContent content) {
    if (sentEnd || closed) {
      content.release();
      return;
    }
    HttpHeaders fields = content instanceof LastHttpContent it ? it.trailingHeaders() : null;
    boolean hasTrailers = fields != null && !fields.isEmpty();
    ByteBuf bytes = content.content();
    if (hasTrailers && !bytes.isReadable()) {
      content.release();
    } else {
      sentEnd = fields != null && !hasTrailers;
      ChannelPromise sent = counted(bytes.readableBytes());
      link.encoder().writeData(link.context(), id, bytes, 0, sentEnd, sent);
    }
    if (fields != null && hasTrailers) {
      sendHeaders(HeaderConversion.write(fields), true);
    }
  }

  protected final void sendHeaders(Http2Headers headers, boolean last) {
    if (!sentEnd && !closed) {
      sentEnd = last;
      link.encoder().writeHeaders(link.context(), id, headers, 0, last, counted(0));
      if (link.connection().stream(id) == null && !closed) {
        closed(ProxyError.NOT_PROCESSED); // the connection would not open it
      }
    }
  }

  /** Ends the stream now, if it is open, and hears no more of it. */
  protected final void reset(Http2Error error) {
    detach();
    sendReset(error);
  }

  /** Hears no more of the stream. */
  protected final void detach() {
    detached = true;
    heads.clear();
    data.release();
  }

  protected final boolean isOpen() {
    return !closed && breakage == null;
  }

  protected final boolean hasPeerEnded() {
    return peerEnded;
  }

  protected final boolean hasSentAll() {
    return sentEnd && unsent == 0;
  }

  private void sendReset(Http2Error error) {
    if (!closed && link.context().channel().isActive()) {
      link.resetStream(link.context(), id, error.code(), link.context().newPromise());
      link.closeAfterReset(id);
    }
  }

  private ChannelPromise counted(int bytes) {
    unsent += bytes + FRAME_OVERHEAD;
    ChannelPromise promise = link.context().newPromise();
    promise.addListener(
        done -> {
          boolean wasFull = !isWritable();
          unsent -= bytes + FRAME_OVERHEAD;
          if (done.isSuccess() && (wasFull ? isWritable() : hasSentAll())) {
            onWritable();
          }
        });
    return promise;
  }
}

package io.evenkeel.netty.internal.http2;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.Account;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.memory.Ledger;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.Stream;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Headers;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * This side's end of one HTTP/2 stream, in either role, with flow control both ways.
 *
 * <p>Inbound data waits here while the owner is not reading. Its share of the stream's window is
 * returned only once it has been passed on, so the peer stops on this stream and on no other.
 */
abstract class Http2Stream<L extends Stream.Listener> implements Stream, Account.Holder {
  /** What a queued frame costs beyond its payload, so that tiny ones add up too. */
  private static final int FRAME_OVERHEAD = 96;

  private static final int MOST_HEADS = 100;

  /** How far the peer's message has come. The transitions lead only downward. */
  private enum Inbound {
    AWAITING_HEAD,
    IN_BODY,
    ENDED,
    /** The end has been passed on as well. */
    DELIVERED
  }

  private record Head(Http2Headers headers, boolean last) {}

  final Http2Connection connection;
  private final Account account;
  private @Nullable Deadline timer;
  private int id;

  /** Null before there is an owner, and once it has heard the end or let go. */
  @Nullable L listener;

  private final ArrayDeque<Head> heads = new ArrayDeque<>(1);
  private final HeldBytes data = new HeldBytes();
  private Inbound inbound = Inbound.AWAITING_HEAD;
  private int headCount;
  private @Nullable Http2Headers trailers;
  private long headerBytes;
  private boolean reading = true;
  private boolean queuedForDispatch;

  /** Whether anything that arrives is dropped. */
  private boolean detached;

  private long unsent;
  private boolean sentEnd;
  private long lastWindowUpdate = Long.MIN_VALUE;

  /** Why the stream was reset or lost before both sides had ended it, if it was. */
  private @Nullable Cause breakage;

  /** Whether Netty has closed the stream. Input that came before may still be undelivered. */
  private boolean closed;

  Http2Stream(Http2Connection connection) {
    this.connection = connection;
    this.account = new Account(connection.account().ledger(), this, Account.QUEUE_FLOOR);
  }

  /** An interim or final head. If it is {@code last}, an empty last content follows at once. */
  abstract void onHead(Http2Headers head, boolean last);

  abstract void onContent(HttpContent content);

  abstract void onReadComplete();

  /** The peer has taken enough for more to be written, or has taken everything. */
  abstract void onWritable();

  abstract void onTimeout();

  void onWriteFailed() {}

  /** The peer has ended its message, and this side had ended its own before. */
  void onPeerEndedLast() {}

  /** Nothing more may be sent. It may be called more than once. */
  void onOutputClosed() {}

  final void open(int streamId) {
    id = streamId;
    connection.register(streamId, this);
  }

  // From the connection, while it decodes. These only take notes, which dispatch() acts on.

  final void noteHeaders(Http2Headers headers, boolean last) {
    if (detached) {
      return;
    }
    if (inbound != Inbound.AWAITING_HEAD) {
      trailers = headers;
    } else if (++headCount > MOST_HEADS) {
      failMalformed();
      return;
    } else {
      CharSequence status = headers.status();
      if (status == null || status.isEmpty() || status.charAt(0) != '1') {
        inbound = Inbound.IN_BODY;
      }
      heads.add(new Head(headers, last));
    }
    headerBytes += (long) headers.size() * Headers.OVERHEAD;
    noteInput(last);
  }

  final void noteData(ByteBuf bytes, boolean last) {
    if (detached) {
      return;
    }
    if (inbound == Inbound.AWAITING_HEAD) {
      failMalformed();
    } else {
      data.add(bytes);
      noteInput(last);
    }
  }

  private void noteInput(boolean last) {
    inbound = last ? Inbound.ENDED : inbound;
    if (last && sentEnd) {
      onPeerEndedLast();
    }
    charge();
    dispatchSoon();
  }

  /** The peer has ended a body short of its length. The owner never hears that it is whole. */
  final void noteEndedShort() {
    inbound = Inbound.DELIVERED;
    if (sentEnd) {
      onPeerEndedLast();
    }
  }

  final void noteWindowUpdate() {
    lastWindowUpdate = connection.now();
  }

  final void noteBroken(Cause cause) {
    if (breakage == null) {
      breakage = cause == Cause.CONNECTION_LOST && headCount > 0 ? Cause.INCOMPLETE : cause;
      dispatchSoon();
    }
  }

  final void noteClosed(Cause unlessFinished) {
    closed = true;
    onOutputClosed();
    if (!hasPeerEnded() || !sentEnd) {
      noteBroken(unlessFinished);
    }
    cancelTimerIfOver();
    connection.unregister(id);
  }

  private void dispatchSoon() {
    if (!queuedForDispatch && !detached) {
      queuedForDispatch = true;
      connection.dispatchSoon(this);
    }
  }

  /** Passes on what has been noted. */
  final void dispatch() {
    queuedForDispatch = false;
    headerBytes = 0;
    for (Head head; !detached && (head = heads.poll()) != null; ) {
      onHead(head.headers, head.last);
    }
    if (!detached && inbound == Inbound.ENDED) {
      deliverEnd();
    } else if (!detached && data.size() > 0 && (reading || breakage != null)) {
      int size = data.size();
      onContent(new DefaultHttpContent(data.take()));
      connection.returnWindow(id, size);
    }
    charge();
    if (!detached) {
      onReadComplete();
    }
    if (!detached && breakage != null) {
      detach();
      end(breakage);
    }
  }

  private void deliverEnd() {
    inbound = Inbound.DELIVERED;
    HttpHeaders last;
    try {
      last = trailers == null ? EmptyHttpHeaders.INSTANCE : HeaderConversion.readTrailers(trailers);
    } catch (IllegalArgumentException malformed) {
      failMalformed();
      return;
    }
    trailers = null;
    onContent(new DefaultLastHttpContent(data.take(), last));
  }

  private void failMalformed() {
    noteBroken(Cause.MALFORMED);
    sendReset(Http2Error.PROTOCOL_ERROR);
  }

  final boolean holdsInput() {
    return data.size() > 0;
  }

  // For the stream's owner.

  @Override
  public final Channel channel() {
    return connection.channel();
  }

  @Override
  public final void setReading(boolean reading) {
    this.reading = reading;
    if (reading && holdsInput()) {
      dispatchSoon();
    }
  }

  @Override
  public final boolean isWritable() {
    return unsent < ledger().queueLimit();
  }

  @Override
  public void flush() {
    connection.flushSoon();
  }

  /** Does nothing once this side has ended the stream, as a head without a body does. */
  @Override
  public void sendContent(HttpContent content) {
    if (sentEnd || closed) {
      content.release();
      return;
    }
    HttpHeaders last = content instanceof LastHttpContent it ? it.trailingHeaders() : null;
    boolean hasTrailers = last != null && !last.isEmpty();
    ByteBuf bytes = content.content();
    if (hasTrailers && !bytes.isReadable()) {
      content.release();
    } else {
      sentEnd = last != null && !hasTrailers;
      ChannelPromise sent = countUntilWritten(bytes.readableBytes());
      connection.messages().writeData(connection.context(), id, bytes, 0, sentEnd, sent);
    }
    if (last != null && hasTrailers) {
      // Trailers wait behind the data, while a head goes straight to the channel, which counts it.
      sendHeaders(HeaderConversion.writeTrailers(last), true, (int) Headers.footprint(last));
    }
  }

  @Override
  public final void setTimeout(long nanos) {
    if (timer == null) {
      timer = new Deadline(connection.context().executor(), this::onTimer);
    }
    timer.expireIn(nanos);
  }

  @Override
  public final void clearTimeout() {
    if (timer != null) {
      timer.clear();
    }
  }

  private void onTimer() {
    if (!requireNonNull(timer).extendIfMoved(nanosSinceProgress())) {
      onTimeout();
    }
  }

  /** The peer shows progress by granting window or, if it has granted plenty, by reading. */
  @Override
  public final long nanosSinceProgress() {
    long sinceUpdate =
        lastWindowUpdate == Long.MIN_VALUE ? Long.MAX_VALUE : connection.now() - lastWindowUpdate;
    return unsent > 0 && connection.hasSendWindow(id)
        ? Math.min(sinceUpdate, Sockets.nanosSinceLastSend(channel()))
        : sinceUpdate;
  }

  @Override
  public final void onOutOfMemory() {
    L last = listener;
    reset(connection.connection().isServer() ? Http2Error.INTERNAL_ERROR : Http2Error.CANCEL);
    if (last != null) {
      last.onEnd(Cause.OUT_OF_MEMORY);
    }
  }

  // For the subclasses.

  public final Ledger ledger() {
    return account.ledger();
  }

  final void sendHeaders(Http2Headers headers, boolean last) {
    sendHeaders(headers, last, 0);
  }

  private void sendHeaders(Http2Headers headers, boolean last, int footprint) {
    if (!sentEnd && !closed) {
      sentEnd = last;
      ChannelPromise sent = countUntilWritten(footprint);
      connection.messages().writeHeaders(connection.context(), id, headers, 0, last, sent);
      if (connection.connection().stream(id) == null && !closed) {
        noteClosed(Cause.NOT_PROCESSED); // the connection would not open it
      }
    }
  }

  /** Ends the stream now, if it is open. The listener hears nothing more. */
  final void reset(Http2Error error) {
    listener = null;
    detach();
    sendReset(error);
  }

  /** Drops the input that is held, and all that follows. */
  final void detach() {
    detached = true;
    heads.clear();
    headerBytes = 0;
    trailers = null;
    data.release();
    charge();
    if (timer != null) {
      timer.cancel();
    }
  }

  /** Tells the listener, if there still is one, that the stream is over. */
  void end(Cause cause) {
    L last = listener;
    listener = null;
    cancelTimerIfOver();
    if (last != null) {
      last.onEnd(cause);
    }
  }

  private void cancelTimerIfOver() {
    if (closed && listener == null && timer != null) {
      timer.cancel();
    }
  }

  final int id() {
    return id;
  }

  final boolean isOpen() {
    return !closed && breakage == null;
  }

  final boolean hasPeerEnded() {
    return inbound == Inbound.ENDED || inbound == Inbound.DELIVERED;
  }

  final boolean hasSentAll() {
    return sentEnd && unsent == 0;
  }

  private void sendReset(Http2Error error) {
    onOutputClosed();
    if (!closed && channel().isActive()) {
      connection.sendReset(id, error);
    }
  }

  private ChannelPromise countUntilWritten(int bytes) {
    unsent += bytes + FRAME_OVERHEAD;
    charge();
    ChannelPromise promise = connection.context().newPromise();
    promise.addListener(
        written -> {
          boolean wasFull = !isWritable();
          unsent -= bytes + FRAME_OVERHEAD;
          charge();
          if (!written.isSuccess()) {
            onWriteFailed();
          } else if (unsent == 0 || (wasFull && isWritable())) {
            onWritable();
          }
        });
    return promise;
  }

  private void charge() {
    account.set(headerBytes + data.footprint() + unsent);
  }
}

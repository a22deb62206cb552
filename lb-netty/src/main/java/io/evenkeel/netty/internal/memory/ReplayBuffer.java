package io.evenkeel.netty.internal.memory;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/**
 * A request's body, as far as an attempt may still need it. Each attempt starts reading when it has
 * its connection, however far the others have got. The body is kept until the first one does, and
 * after that only while it is small and the budget allows. Confined to one event loop.
 */
public final class ReplayBuffer {
  /** This much is kept even under pressure, since it costs less than the request's head. */
  private static final int TINY = 1024;

  private final Ledger ledger;

  /** Null until there is something to hold, which for most requests is never. */
  private @Nullable HeldBytes held;

  private boolean discarded;
  private long size;

  /** How much is kept for another attempt while memory is plentiful. */
  private long keepLimit = HeldBytes.LIMIT;

  /** Null until the body has ended. */
  private @Nullable HttpHeaders trailers;

  public ReplayBuffer(Ledger ledger) {
    this.ledger = ledger;
  }

  /**
   * Notes the next piece, which the caller still owns, and keeps a copy if one may be needed.
   *
   * @param sent whether an attempt is getting the piece now. If not it is kept whatever the budget
   *     says, and the caller pauses once the buffer {@linkplain #isFull() is full}.
   */
  public void add(HttpContent piece, boolean sent) {
    size += piece.content().readableBytes();
    if (piece instanceof LastHttpContent last) {
      trailers = last.trailingHeaders();
    }
    if (sent) {
      trim();
    }
    if (!discarded && piece.content().isReadable()) {
      held = held == null ? new HeldBytes() : held;
      held.add(piece.content());
    }
  }

  /**
   * All that has come so far, for an attempt that starts reading; null if that is nothing. The
   * caller releases it, and passes on later pieces itself.
   *
   * @param keep whether the request could be sent again at all
   */
  public @Nullable HttpContent replay(boolean keep) {
    if (discarded) {
      throw new IllegalStateException("the body is no longer held");
    }
    discarded = !keep || !mayKeep();
    if (size == 0 && (trailers == null || trailers.isEmpty())) {
      return trailers == null ? null : LastHttpContent.EMPTY_LAST_CONTENT;
    }
    return withTrailers(held == null ? Unpooled.EMPTY_BUFFER : bytesFrom(held), trailers);
  }

  /** A copy of all that has come so far, which the caller releases. */
  public HttpContent copy() {
    return withTrailers(held == null ? Unpooled.EMPTY_BUFFER : held.copy(), trailers);
  }

  /** Hands over all that has come so far, and starts again as if nothing had. */
  public HttpContent take() {
    if (discarded) {
      throw new IllegalStateException("the body is no longer held");
    }
    HttpContent all = withTrailers(held == null ? Unpooled.EMPTY_BUFFER : held.take(), trailers);
    size = 0;
    trailers = null;
    return all;
  }

  private static HttpContent withTrailers(ByteBuf bytes, @Nullable HttpHeaders trailers) {
    return trailers == null
        ? new DefaultHttpContent(bytes)
        : new DefaultLastHttpContent(bytes, trailers);
  }

  /** Keeps a body of any size for another attempt, because a filter has had it in memory anyway. */
  public void keepWhole() {
    keepLimit = Long.MAX_VALUE;
  }

  /** A buffer that may still grow cannot be shared, because growing moves its memory. */
  private ByteBuf bytesFrom(HeldBytes all) {
    if (discarded) {
      return all.take();
    }
    return hasEnded() ? all.share() : all.copy();
  }

  /** Drops the body if it is too large to keep. Call only while an attempt has read all of it. */
  public void trim() {
    if (!mayKeep()) {
      discard();
    }
  }

  private boolean mayKeep() {
    return size <= TINY || (size <= keepLimit && !ledger.isAt(Pressure.NO_REPLAY));
  }

  /** Releases what is held, and keeps nothing more. */
  public void discard() {
    discarded = true;
    if (held != null) {
      held.release();
    }
  }

  /** Whether another attempt could still read the body from its start. */
  public boolean canReplay() {
    return !discarded;
  }

  /** Whether the client should be paused, as long as no attempt is reading. */
  public boolean isFull() {
    return held != null && held.size() >= ledger.queueLimit();
  }

  public boolean hasEnded() {
    return trailers != null;
  }

  /** The trailers that every attempt is sent, which are empty until the body has ended. */
  public HttpHeaders trailers() {
    return trailers == null ? EmptyHttpHeaders.INSTANCE : trailers;
  }

  public boolean hasTrailers() {
    return trailers != null && !trailers.isEmpty();
  }

  /** How many bytes have come. */
  public long size() {
    return size;
  }

  /** What to charge for the bytes that are held. */
  public int footprint() {
    return held == null ? 0 : held.footprint();
  }
}

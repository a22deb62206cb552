package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/**
 * A request's body on its way to an upstream. It is held while there is no connection, and after
 * that only while the request could be sent again and the body is small.
 */
final class Upload {

  private final boolean idempotent;
  private boolean replayable = true;
  private boolean awaitsInvitation;
  private long size;

  /** Null while nothing is held, which for most requests is always. */
  private @Nullable HeldBytes held;

  /** Null until the body has ended. */
  private @Nullable HttpHeaders trailers;

  Upload(HttpRequest head) {
    idempotent = isIdempotent(head.method());
    awaitsInvitation = HttpUtil.is100ContinueExpected(head);
  }

  /**
   * Says whether the upstream can vouch for not having processed a request, whatever its method.
   */
  void holdForRetry(boolean anyMethod) {
    replayable = anyMethod || idempotent;
  }

  private static boolean isIdempotent(HttpMethod method) {
    return switch (method.name()) {
      case "GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE" -> true;
      default -> false;
    };
  }

  /** Takes the next piece, for the upstream if there is one yet. */
  void add(HttpContent piece, @Nullable UpstreamEdge upstream) {
    awaitsInvitation = false;
    size += piece.content().readableBytes();
    if (piece instanceof LastHttpContent last) {
      trailers = last.trailingHeaders();
    }
    if (upstream == null) {
      hold(piece.content());
      piece.release();
      return;
    }
    if (replayable && heldSize() + piece.content().readableBytes() > HeldBytes.LIMIT) {
      forget();
    } else if (replayable) {
      hold(piece.content());
    }
    upstream.sendContent(piece);
  }

  private void hold(ByteBuf bytes) {
    if (bytes.isReadable()) {
      held = held == null ? new HeldBytes() : held;
      held.add(bytes);
    }
  }

  private int heldSize() {
    return held == null ? 0 : held.size();
  }

  /** Sends all that has come so far to a new upstream. */
  void catchUp(UpstreamEdge upstream) {
    replayable &= heldSize() <= HeldBytes.LIMIT;
    ByteBuf bytes = held == null ? Unpooled.EMPTY_BUFFER : replayable ? held.copy() : held.take();
    if (trailers != null && trailers.isEmpty() && !bytes.isReadable()) {
      bytes.release();
      upstream.sendContent(LastHttpContent.EMPTY_LAST_CONTENT);
    } else if (trailers != null) {
      upstream.sendContent(new DefaultLastHttpContent(bytes, trailers));
    } else if (bytes.isReadable()) {
      upstream.sendContent(new DefaultHttpContent(bytes));
    }
  }

  /** Gives up the chance of sending it again. */
  void forget() {
    replayable = false;
    if (held != null) {
      held.release();
    }
  }

  boolean isHeld() {
    return replayable;
  }

  /** Whether it may be sent again though an upstream may have acted on it. */
  boolean isRepeatable() {
    return replayable && idempotent;
  }

  /** How many bytes have come. */
  long size() {
    return size;
  }

  /** The upstream has said 100 Continue. */
  void invite() {
    awaitsInvitation = false;
  }

  /** Whether the client is entitled to keep the body to itself. */
  boolean isWithheld() {
    return awaitsInvitation;
  }

  boolean isOwed() {
    return !hasEnded() && !awaitsInvitation;
  }

  boolean hasEnded() {
    return trailers != null;
  }

  boolean isFull() {
    return held != null && held.isFull();
  }
}

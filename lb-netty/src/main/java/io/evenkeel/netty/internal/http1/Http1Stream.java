package io.evenkeel.netty.internal.http1;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.Stream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one request that an HTTP/1 connection carries at a time, in either role. The stream is the
 * whole connection, so the channel's flow control is the stream's. One object serves each request
 * in turn.
 */
abstract class Http1Stream<L extends Stream.Listener> implements Stream {
  final ChannelHandlerContext ctx;
  final ChannelAccount account;

  /** Null until a timeout is set, which most clients never cause. */
  private @Nullable Deadline timer;

  /** Null between requests. */
  @Nullable L listener;

  private Set<String> hopByHopTrailers = Set.of();

  Http1Stream(ChannelHandlerContext ctx, ChannelAccount account) {
    this.ctx = ctx;
    this.account = account;
  }

  @Override
  public final Channel channel() {
    return ctx.channel();
  }

  @Override
  public void flush() {
    account.flush();
  }

  @Override
  public final boolean isWritable() {
    return account.isWritable();
  }

  @Override
  public final void setTimeout(long nanos) {
    if (timer == null) {
      timer = new Deadline(ctx.executor(), this::onTimer);
    }
    timer.expireIn(nanos);
  }

  @Override
  public final void clearTimeout() {
    if (timer != null) {
      timer.clear();
    }
  }

  @Override
  public final long nanosSinceProgress() {
    return account.nanosSinceProgress();
  }

  private void onTimer() {
    if (listener != null && !requireNonNull(timer).extendIfSending(channel())) {
      listener.onTimeout();
    }
  }

  final void onReadComplete() {
    if (listener != null) {
      listener.onReadComplete();
    }
  }

  final void onWritable() {
    if (listener != null) {
      listener.onWritable();
    }
  }

  /** Notes which trailers the incoming head declares hop-by-hop, before it loses that header. */
  final void noteHopByHopTrailers(HttpHeaders head) {
    boolean chunked = head.contains(HttpHeaderNames.TRANSFER_ENCODING);
    hopByHopTrailers = chunked ? HopByHop.namedByConnection(head) : Set.of();
  }

  final void removeHopByHopTrailers(HttpContent content) {
    if (content instanceof LastHttpContent last) {
      HopByHop.removeAll(last.trailingHeaders(), hopByHopTrailers);
      hopByHopTrailers = Set.of();
    }
  }

  /** Lets go of the listener without telling it. */
  void detach() {
    listener = null;
    clearTimeout();
  }

  /** Tells the listener, if there still is one, that the stream is over. */
  final void end(Cause cause) {
    L last = listener;
    detach();
    if (last != null) {
      last.onEnd(cause);
    }
  }

  /** Ends the stream for good, because its connection no longer speaks HTTP/1. */
  final void close(Cause cause) {
    if (timer != null) {
      timer.cancel();
    }
    end(cause);
  }
}

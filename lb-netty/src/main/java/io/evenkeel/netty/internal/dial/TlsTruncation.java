package io.evenkeel.netty.internal.dial;

import io.evenkeel.netty.internal.memory.TlsInput;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.SslHandler;
import java.io.EOFException;
import java.net.SocketAddress;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Tells a TLS connection that was cut off from one that its upstream ended, so that a body without
 * a length does not look whole after a crash. Thread-safe.
 *
 * <p>RFC 9112 9.8 would have every close without close_notify count as a cut, but many servers
 * never send one. So it counts only in the middle of a record, or from an upstream that has been
 * seen to send one.
 */
final class TlsTruncation {
  private static final int MOST_REMEMBERED = 10_000;

  /** The upstreams that sent close_notify when they last closed, oldest first. Guarded by this. */
  private final Set<SocketAddress> notifying = new LinkedHashSet<>();

  /** A handler to stand before the TLS handler. It raises an exception ahead of a cut's close. */
  ChannelHandler newDetector(SocketAddress upstream, TlsInput input, SslHandler tls) {
    tls.sslCloseFuture()
        .addListener(
            closed -> {
              if (closed.isSuccess()) {
                remember(upstream);
              }
            });
    // Asked now, since the first connection that a crash ends makes the upstream forgotten.
    boolean knownAtStart = isRemembered(upstream);
    return new ChannelDuplexHandler() {
      private boolean closedByProxy;

      @Override
      public void close(ChannelHandlerContext ctx, ChannelPromise promise) {
        closedByProxy = true;
        ctx.close(promise);
      }

      @Override
      public void channelInactive(ChannelHandlerContext ctx) {
        if (!closedByProxy && tls.handshakeFuture().isSuccess() && !tls.sslCloseFuture().isDone()) {
          // Forgetting lets a server that never sends close_notify take over the address.
          boolean known = forget(upstream);
          if (known || knownAtStart || input.isInRecord()) {
            ctx.fireExceptionCaught(new EOFException("the upstream's TLS connection was cut off"));
          }
        }
        ctx.fireChannelInactive();
      }
    };
  }

  private synchronized void remember(SocketAddress upstream) {
    notifying.remove(upstream);
    notifying.add(upstream);
    if (notifying.size() > MOST_REMEMBERED) {
      notifying.remove(notifying.iterator().next());
    }
  }

  private synchronized boolean isRemembered(SocketAddress upstream) {
    return notifying.contains(upstream);
  }

  private synchronized boolean forget(SocketAddress upstream) {
    return notifying.remove(upstream);
  }
}

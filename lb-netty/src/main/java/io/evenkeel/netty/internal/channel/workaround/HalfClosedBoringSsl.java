package io.evenkeel.netty.internal.channel.workaround;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.internal.tcnative.SSL;
import io.netty.util.concurrent.Promise;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Lets each direction of a TLS 1.3 connection on BoringSSL end by itself. It stands behind the TLS
 * handler.
 *
 * <p>BoringSSL can half-close, but Netty 4.2.21's engine ends both directions with either one's
 * close_notify, and what it drops then looks like a clean end. So the engine is told that it has
 * dealt with the peer's close_notify already, and this asks BoringSSL about both directly.
 */
public final class HalfClosedBoringSsl extends ChannelInboundHandlerAdapter {
  private static final @Nullable VarHandle RECEIVED_SHUTDOWN = findReceivedShutdown();

  private final SslHandler tls;
  private final ReferenceCountedOpenSslEngine engine;

  /** Call before the handshake, and only if {@link #isAvailable}. */
  public HalfClosedBoringSsl(SslHandler tls) {
    this.tls = tls;
    this.engine = (ReferenceCountedOpenSslEngine) tls.engine();
    requireNonNull(RECEIVED_SHUTDOWN).set(engine, true);
  }

  /** False without BoringSSL, and on the module path unless Netty's package has been opened. */
  public static boolean isAvailable() {
    return RECEIVED_SHUTDOWN != null;
  }

  private static @Nullable VarHandle findReceivedShutdown() {
    if (!OpenSsl.isAvailable()) {
      return null;
    }
    Class<?> type = ReferenceCountedOpenSslEngine.class;
    try {
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .findVarHandle(type, "receivedShutdown", boolean.class);
    } catch (ReflectiveOperationException inaccessible) {
      return null;
    }
  }

  /** Sends close_notify and goes on reading. All earlier writes must have been flushed. */
  public ChannelFuture closeOutbound(Channel channel) {
    long ssl = engine.sslPointer();
    if (ssl != 0 && (SSL.getShutdown(ssl) & SSL.SSL_SENT_SHUTDOWN) == 0) {
      SSL.shutdownSSL(ssl);
      SSL.clearError();
    }
    // The engine hands over the alert with the next write.
    return channel.pipeline().context(this).writeAndFlush(Unpooled.EMPTY_BUFFER);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ctx.fireChannelReadComplete();
    // The pointer is zero once the engine has been freed, which happens only on this thread.
    long ssl = engine.sslPointer();
    if (ssl != 0
        && (SSL.getShutdown(ssl) & SSL.SSL_RECEIVED_SHUTDOWN) != 0
        && ((Promise<Channel>) tls.sslCloseFuture()).trySuccess(ctx.channel())) {
      ctx.fireUserEventTriggered(SslCloseCompletionEvent.SUCCESS);
    }
  }
}

package io.evenkeel.netty.internal.channel.workaround;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;

/**
 * Drops what a peer sends after its close_notify. Netty's TLS handler would keep all of it for as
 * long as the connection stays open.
 */
public final class AfterCloseNotify extends ChannelInboundHandlerAdapter {
  private AfterCloseNotify() {}

  /** Returns whether the event is the peer's close_notify, and if so drops all later input. */
  public static boolean dropInput(ChannelHandlerContext ctx, Object event) {
    if (!(event instanceof SslCloseCompletionEvent closed && closed.isSuccess())) {
      return false;
    }
    install(ctx.pipeline());
    return true;
  }

  /**
   * Makes one of the library's TLS handlers drop input after close_notify, whatever handlers follow
   * it.
   */
  public static SslHandler guard(SslHandler tls) {
    tls.sslCloseFuture()
        .addListener(
            closed -> {
              if (closed.isSuccess()) {
                install(tls.sslCloseFuture().getNow().pipeline());
              }
            });
    return tls;
  }

  private static void install(ChannelPipeline pipeline) {
    ChannelHandlerContext tls = pipeline.context(SslHandler.class);
    if (tls != null && pipeline.get(AfterCloseNotify.class) == null) {
      pipeline.addBefore(tls.name(), null, new AfterCloseNotify());
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    ReferenceCountUtil.release(message);
  }
}

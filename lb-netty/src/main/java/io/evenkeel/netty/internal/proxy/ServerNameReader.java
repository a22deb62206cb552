package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.AbstractSniHandler;
import org.jspecify.annotations.Nullable;

/**
 * Reads the server name in a TLS ClientHello and then removes itself, leaving every byte for the
 * relay.
 */
final class ServerNameReader extends AbstractSniHandler<Boolean> {
  private static final int LARGEST_HELLO = 64 * 1024;
  private static final long TIMEOUT_MILLIS = 10_000;

  private final ChannelAccount account;

  ServerNameReader(ChannelAccount account) {
    super(LARGEST_HELLO, TIMEOUT_MILLIS);
    this.account = account;
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) throws Exception {
    super.channelRead(ctx, message);
    if (!ctx.isRemoved()) {
      // Netty copies a hello that spans several records into a second buffer.
      account.setInput(2L * internalBuffer().capacity());
    }
  }

  @Override
  protected io.netty.util.concurrent.Future<Boolean> lookup(
      ChannelHandlerContext ctx, @Nullable String name) {
    return ctx.executor().newSucceededFuture(true);
  }

  @Override
  protected void onLookupComplete(
      ChannelHandlerContext ctx,
      @Nullable String name,
      io.netty.util.concurrent.Future<Boolean> done) {
    ctx.pipeline().remove(this);
  }
}

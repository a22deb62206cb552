package io.evenkeel.netty.internal.ingress;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.channel.ClientRefusal;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslCompletionEvent;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;

/** Records a client's failed TLS handshake, and leaves the pipeline once the handshake is over. */
final class HandshakeWatch extends ChannelInboundHandlerAdapter {
  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    if (event instanceof SslCompletionEvent step
        && !ctx.isRemoved()
        && (!step.isSuccess() || step instanceof SslHandshakeCompletionEvent)) {
      ctx.pipeline().remove(this);
      if (!step.isSuccess()) {
        // Netty's message would hold what the client sent, which may be a request with a secret.
        ClientRefusal.TLS_HANDSHAKE.record(
            ctx.channel(),
            step.cause() instanceof NotSslRecordException
                ? "it does not speak TLS"
                : Text.of(step.cause()));
      }
    }
    ctx.fireUserEventTriggered(event);
  }
}

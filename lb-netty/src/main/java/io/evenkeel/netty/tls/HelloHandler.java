package io.evenkeel.netty.tls;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.channel.workaround.AfterCloseNotify;
import io.evenkeel.netty.internal.channel.workaround.HalfClosedBoringSsl;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.AbstractSniHandler;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Waits for a client's hello, and then gives way to the TLS handler that suits it. */
final class HelloHandler extends AbstractSniHandler<SslContext> {
  private static final int LARGEST_HELLO = 64 * 1024;
  private static final long TIMEOUT_MILLIS = 10_000;

  private final CertificateChoice certificates;

  /** Set only during the lookup, since Netty releases its bytes after that. */
  private @Nullable ClientHello hello;

  private boolean speaksTls13;

  HelloHandler(CertificateChoice certificates) {
    super(LARGEST_HELLO, TIMEOUT_MILLIS);
    this.certificates = certificates;
  }

  @Override
  protected Future<SslContext> lookup(ChannelHandlerContext ctx, @Nullable ByteBuf body)
      throws Exception {
    hello = new ClientHello(body);
    speaksTls13 = hello.speaksTls13();
    try {
      return super.lookup(ctx, body);
    } finally {
      hello = null;
    }
  }

  @Override
  protected Future<SslContext> lookup(ChannelHandlerContext ctx, @Nullable String name) {
    return ctx.executor().newSucceededFuture(certificates.contextFor(requireNonNull(hello), name));
  }

  @Override
  protected void onLookupComplete(
      ChannelHandlerContext ctx, @Nullable String name, Future<SslContext> chosen) {
    if (!chosen.isSuccess()) {
      throw new DecoderException("cannot choose a certificate", chosen.cause());
    }
    if (ctx.isRemoved()) {
      return;
    }
    SslContext context = chosen.getNow();
    SslHandler tls = AfterCloseNotify.guard(context.newHandler(ctx.alloc()));
    tls.setHandshakeTimeoutMillis(TIMEOUT_MILLIS);
    if (context instanceof JdkSslContext) {
      Contexts.refuseRenegotiation(tls);
    } else if (speaksTls13 && HalfClosedBoringSsl.isAvailable()) {
      ctx.pipeline().addAfter(ctx.name(), null, new HalfClosedBoringSsl(tls));
    }
    ctx.pipeline().replace(this, SslHandler.class.getName(), tls);
  }
}

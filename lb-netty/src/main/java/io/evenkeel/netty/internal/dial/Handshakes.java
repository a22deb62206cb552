package io.evenkeel.netty.internal.dial;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.TlsInput;
import io.evenkeel.netty.memory.MemoryBudget;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Promise;
import java.util.function.BiFunction;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The handshakes that follow the connect, in order: a PROXY header, TLS, and HTTP/2's exchange of
 * settings. Each is optional.
 */
public final class Handshakes {
  private final int proxyProtocol;
  private final @Nullable BiFunction<Channel, Upstream, SslHandler> tls;

  /** The most streams on one connection, or 0 unless it speaks HTTP/2. */
  private final int http2Streams;

  private final TlsTruncation truncation = new TlsTruncation();

  public Handshakes(
      int proxyProtocol,
      @Nullable BiFunction<Channel, Upstream, SslHandler> tls,
      int http2Streams) {
    this.proxyProtocol = proxyProtocol;
    this.tls = tls;
    this.http2Streams = http2Streams;
  }

  int proxyProtocol() {
    return proxyProtocol;
  }

  boolean http2() {
    return http2Streams > 0;
  }

  /**
   * Runs the handshakes and completes the result. On failure the result's owner closes the channel.
   */
  void perform(Channel channel, Upstream upstream, Caller caller, Promise<Channel> result) {
    if (proxyProtocol != 0) {
      ProxyProtocol.sendHeader(proxyProtocol, channel, caller);
    }
    if (tls == null) {
      startProtocol(channel, result);
      return;
    }
    SslHandler handler = tls.apply(channel, upstream);
    handler.setHandshakeTimeoutMillis(0); // the connect timeout covers it
    ChannelHandler failures = new Failures(result);
    TlsInput input = new TlsInput();
    channel.pipeline().addLast(input);
    if (!http2()) {
      channel.pipeline().addLast(truncation.newDetector(upstream.address(), input, handler));
    }
    channel.pipeline().addLast(handler, failures);
    handler
        .handshakeFuture()
        .addListener(
            done -> {
              if (!done.isSuccess()) {
                result.tryFailure(done.cause());
              } else if (http2()
                  && !ApplicationProtocolNames.HTTP_2.equals(handler.applicationProtocol())) {
                result.tryFailure(new SSLException("the upstream does not offer h2 by ALPN"));
              } else {
                channel.pipeline().remove(failures);
                startProtocol(channel, result);
              }
            });
  }

  private void startProtocol(Channel channel, Promise<Channel> result) {
    if (http2()) {
      // The connection moves to the budget of whichever proxy opens a stream on it.
      Http2ClientConnection.install(channel, (Budget) MemoryBudget.shared(), http2Streams, result);
    } else if (!result.trySuccess(channel)) {
      channel.close();
    }
  }

  private static final class Failures extends ChannelInboundHandlerAdapter {
    private final Promise<Channel> result;

    Failures(Promise<Channel> result) {
      this.result = result;
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
      result.tryFailure(failure);
    }
  }
}

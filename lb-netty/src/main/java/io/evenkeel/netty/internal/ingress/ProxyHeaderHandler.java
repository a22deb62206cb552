package io.evenkeel.netty.internal.ingress;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.channel.ClientRefusal;
import io.evenkeel.netty.internal.channel.Sockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.haproxy.HAProxyCommand;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyProxiedProtocol.AddressFamily;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Waits behind {@link ProxyLineDecoder} for the PROXY header, and resets the connection unless a
 * valid one arrives in time.
 */
final class ProxyHeaderHandler extends ChannelInboundHandlerAdapter {
  private static final int TIMEOUT_SECONDS = 10;

  private final IngressPipeline ingress;
  private @Nullable Future<?> timer;
  private boolean refused;

  ProxyHeaderHandler(IngressPipeline ingress) {
    this.ingress = ingress;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    timer =
        ctx.executor()
            .schedule(() -> refuse(ctx.channel(), "none came in time"), TIMEOUT_SECONDS, SECONDS);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    requireNonNull(timer).cancel(false);
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    try {
      if (!ctx.channel().isActive() || !applyHeader(message, ctx.channel())) {
        refuse(ctx.channel(), null);
      } else if (ingress.admits(ctx.channel())) {
        ctx.pipeline().remove(this);
        ctx.fireUserEventTriggered(IngressPipeline.PROXY_HEADER_READ);
      } else {
        Sockets.reset(ctx.channel());
      }
    } finally {
      ReferenceCountUtil.release(message);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    Sockets.log(ctx.channel(), failure);
    refuse(ctx.channel(), Text.of(failure));
  }

  private void refuse(Channel channel, @Nullable String detail) {
    // Netty's decoder closes the channel before it throws, and may throw again at the close.
    if (!refused) {
      refused = true;
      ClientRefusal.PROXY_HEADER.record(channel, detail);
    }
    Sockets.reset(channel);
  }

  /**
   * Records the header's addresses on the channel, and returns whether the header is valid. One
   * without IP addresses, as from a load balancer's health check, leaves the socket's in force.
   */
  private static boolean applyHeader(Object message, Channel channel) {
    if (message instanceof ClientAddresses ends) {
      ends.attachTo(channel);
      return true;
    }
    if (!(message instanceof HAProxyMessage header)) {
      return message.equals(ProxyLineDecoder.UNKNOWN);
    }
    AddressFamily family = header.proxiedProtocol().addressFamily();
    if (header.command() != HAProxyCommand.PROXY
        || (family != AddressFamily.AF_IPv4 && family != AddressFamily.AF_IPv6)) {
      return true;
    }
    InetAddress source = IpLiterals.parse(header.sourceAddress());
    InetAddress target = IpLiterals.parse(header.destinationAddress());
    if (source == null || target == null) {
      return false;
    }
    new ClientAddresses(
            new InetSocketAddress(source, header.sourcePort()),
            new InetSocketAddress(target, header.destinationPort()))
        .attachTo(channel);
    return true;
  }
}

package io.evenkeel.netty.internal.dial;

import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.netty.channel.Channel;
import io.netty.handler.codec.haproxy.HAProxyCommand;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageEncoder;
import io.netty.handler.codec.haproxy.HAProxyProtocolVersion;
import io.netty.handler.codec.haproxy.HAProxyProxiedProtocol;
import io.netty.util.NetUtil;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** Sends the PROXY protocol's header, which tells an upstream who the client is. */
final class ProxyProtocol {
  private ProxyProtocol() {}

  static void sendHeader(int version, Channel socket, Caller caller) {
    ClientAddresses addresses = caller.isProxy() ? ownAddresses(version, socket) : caller.client();
    socket.pipeline().addLast(HAProxyMessageEncoder.INSTANCE);
    socket.writeAndFlush(
        message(version == 1 ? HAProxyProtocolVersion.V1 : HAProxyProtocolVersion.V2, addresses));
    socket.pipeline().remove(HAProxyMessageEncoder.INSTANCE);
  }

  /**
   * The addresses to send for a connection that has no client, such as a probe's. Version 2 sends
   * none, with its LOCAL command. Version 1 sends the socket's, because some receivers refuse
   * UNKNOWN.
   */
  private static @Nullable ClientAddresses ownAddresses(int version, Channel socket) {
    ClientAddresses seen = version == 1 ? ClientAddresses.of(socket) : null;
    // ClientAddresses takes the peer for the source, but here this socket is the source.
    return seen == null
        ? null
        : new ClientAddresses(/* source= */ seen.destination(), /* destination= */ seen.source());
  }

  private static HAProxyMessage message(
      HAProxyProtocolVersion version, @Nullable ClientAddresses addresses) {
    if (addresses == null) {
      HAProxyCommand command =
          version == HAProxyProtocolVersion.V1 ? HAProxyCommand.PROXY : HAProxyCommand.LOCAL;
      return new HAProxyMessage(version, command, HAProxyProxiedProtocol.UNKNOWN, null, null, 0, 0);
    }
    InetAddress source = addresses.source().getAddress();
    InetAddress target = addresses.destination().getAddress();
    boolean v4 = source instanceof Inet4Address && target instanceof Inet4Address;
    return new HAProxyMessage(
        version,
        HAProxyCommand.PROXY,
        v4 ? HAProxyProxiedProtocol.TCP4 : HAProxyProxiedProtocol.TCP6,
        text(source, v4),
        text(target, v4),
        addresses.source().getPort(),
        addresses.destination().getPort());
  }

  /** Both addresses must be of one family, so an IPv4 address beside an IPv6 one is mapped. */
  private static String text(InetAddress address, boolean v4) {
    String text = NetUtil.toAddressString(address);
    return v4 || address instanceof Inet6Address
        ? text
        : NetUtil.toAddressString(NetUtil.getByName(text, true));
  }
}

package io.evenkeel.netty.connection.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.util.NetUtil;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes the header with which the PROXY protocol tells an upstream who the client is. */
final class ProxyHeaders {
  private static final byte[] SIGNATURE = "\r\n\r\n\0\r\nQUIT\n".getBytes(US_ASCII);

  private ProxyHeaders() {}

  /**
   * Without a client the connection is the proxy's own. Version 2 has a command for that. Version 1
   * gives the socket's own addresses, since some receivers refuse UNKNOWN.
   */
  static ByteBuf of(int version, Channel socket, @Nullable Channel client) {
    if (client != null) {
      return of(version, ClientAddresses.of(client));
    }
    // ClientAddresses takes the peer for the source, but this socket is the one that connected.
    ClientAddresses seen = version == 1 ? ClientAddresses.of(socket) : null;
    return of(
        version,
        seen == null
            ? null
            : new ClientAddresses(
                /* source= */ seen.destination(), /* destination= */ seen.source()));
  }

  /** Null stands for no addresses, as on a Unix socket. */
  private static ByteBuf of(int version, @Nullable ClientAddresses client) {
    ByteBuf out = Unpooled.buffer(108);
    if (client == null) {
      return version == 1
          ? out.writeBytes("PROXY UNKNOWN\r\n".getBytes(US_ASCII))
          : out.writeBytes(SIGNATURE).writeByte(0x20).writeByte(0).writeShort(0);
    }
    InetAddress source = client.source().getAddress();
    InetAddress target = client.destination().getAddress();
    boolean v4 = source instanceof Inet4Address && target instanceof Inet4Address;
    int sourcePort = client.source().getPort();
    int targetPort = client.destination().getPort();
    if (version == 1) {
      String addresses =
          NetUtil.bytesToIpAddress(bytes(source, v4))
              + " "
              + NetUtil.bytesToIpAddress(bytes(target, v4));
      String line =
          "PROXY TCP" + (v4 ? "4 " : "6 ") + addresses + " " + sourcePort + " " + targetPort;
      return out.writeBytes((line + "\r\n").getBytes(US_ASCII));
    }
    return out.writeBytes(SIGNATURE)
        .writeByte(0x21)
        .writeByte(v4 ? 0x11 : 0x21)
        .writeShort(v4 ? 12 : 36)
        .writeBytes(bytes(source, v4))
        .writeBytes(bytes(target, v4))
        .writeShort(sourcePort)
        .writeShort(targetPort);
  }

  /** Both addresses must be of one family, so an IPv4 one beside an IPv6 one is mapped. */
  private static byte[] bytes(InetAddress address, boolean v4) {
    return v4 || address instanceof Inet6Address
        ? address.getAddress()
        : ByteBuffer.allocate(16)
            .putShort(10, (short) 0xffff)
            .put(12, address.getAddress())
            .array();
  }
}

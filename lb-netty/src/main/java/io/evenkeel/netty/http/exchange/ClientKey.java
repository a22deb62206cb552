package io.evenkeel.netty.http.exchange;

import io.evenkeel.core.internal.IpLiterals;
import io.netty.util.NetUtil;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The keys that come from the client's address. */
enum ClientKey implements RequestKey {
  ADDRESS,
  NETWORK;

  /**
   * The start of NAT64's prefixes (RFC 6052, RFC 8215), under which each address is an IPv4 client.
   */
  private static final int NAT64 = 0x0064ff9b;

  @Override
  public @Nullable String of(Exchange exchange) {
    return exchange
        .clientAddress()
        .map(this == ADDRESS ? IpLiterals::format : ClientKey::networkOf)
        .orElse(null);
  }

  private static String networkOf(InetAddress address) {
    ByteBuffer bits = ByteBuffer.wrap(address.getAddress());
    if (!(address instanceof Inet6Address) || bits.getInt(0) == NAT64) {
      return IpLiterals.format(address);
    }
    byte[] network = bits.putLong(Long.BYTES, 0).array();
    return NetUtil.bytesToIpAddress(network) + "/64";
  }
}

package io.evenkeel.netty.internal.proxy;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.ReservedHeaders;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.AsciiString;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The address and scheme of a client connection, and whether its peer is a trusted proxy. They are
 * worked out once for all its requests.
 */
final class ClientInfo {
  private static final AsciiString FORWARDED_FOR = AsciiString.cached("x-forwarded-for");
  private static final AsciiString FORWARDED_PROTO = AsciiString.cached("x-forwarded-proto");
  private static final AsciiString HTTP = AsciiString.cached("http");
  private static final AsciiString HTTPS = AsciiString.cached("https");

  private final @Nullable InetAddress address;
  private final AsciiString addressText;
  private final AsciiString scheme;
  private final AddressRanges trustedProxies;
  private final boolean trusted;

  ClientInfo(Channel channel, AddressRanges trustedProxies) {
    this.address = ClientAddresses.address(channel);
    this.addressText =
        new AsciiString(address == null ? "unknown" : NetUtil.toAddressString(address));
    this.scheme = isEncrypted(channel) ? HTTPS : HTTP;
    this.trustedProxies = trustedProxies;
    this.trusted = !trustedProxies.isEmpty() && trustedProxies.contains(address);
  }

  /** An HTTP/2 stream's channel has no TLS handler of its own; its parent has. */
  private static boolean isEncrypted(@Nullable Channel channel) {
    return channel != null
        && (channel.pipeline().get(SslHandler.class) != null || isEncrypted(channel.parent()));
  }

  /**
   * Returns this object, or a new one if the trusted proxies have been reconfigured since it was
   * made.
   */
  ClientInfo withTrustedProxies(AddressRanges trusted, Channel channel) {
    return trusted == trustedProxies ? this : new ClientInfo(channel, trusted);
  }

  /** Drops the headers that this peer may not send, and adds this hop to the forwarding headers. */
  void setForwardingHeaders(HttpHeaders headers) {
    if (!trusted) {
      Headers.removeIf(headers, ReservedHeaders::isForbiddenToClients);
      Headers.addUnchecked(headers, FORWARDED_FOR, addressText);
      Headers.addUnchecked(headers, FORWARDED_PROTO, scheme);
      return;
    }
    Headers.removeIf(headers, ReservedHeaders::isForbiddenToProxies);
    StringJoiner hops = new StringJoiner(", ");
    headers.getAll(FORWARDED_FOR).stream().filter(hop -> !hop.isEmpty()).forEach(hops::add);
    headers.set(FORWARDED_FOR, hops.add(addressText).toString());
    if (!headers.contains(FORWARDED_PROTO)) {
      headers.add(FORWARDED_PROTO, scheme);
    }
  }

  /**
   * The client's address: the rightmost hop in X-Forwarded-For that is not a trusted proxy. A hop
   * that is not an IP address ends the search.
   */
  @Nullable InetAddress client(HttpHeaders headers) {
    if (!trusted) {
      return address;
    }
    InetAddress client = address;
    String hops = headers.get(FORWARDED_FOR, "");
    // The last hop is the peer itself.
    for (int end = hops.lastIndexOf(','); end > 0; ) {
      int comma = hops.lastIndexOf(',', end - 1);
      InetAddress hop = IpLiterals.parse(withoutPort(hops.substring(comma + 1, end).strip()));
      if (hop == null) {
        break;
      }
      client = hop;
      end = trustedProxies.contains(hop) ? comma : 0;
    }
    return client;
  }

  private static String withoutPort(String hop) {
    if (hop.startsWith("[") && hop.indexOf(']') > 0) {
      return hop.substring(1, hop.indexOf(']'));
    }
    int colon = hop.indexOf(':');
    return colon >= 0 && colon == hop.lastIndexOf(':') ? hop.substring(0, colon) : hop;
  }
}

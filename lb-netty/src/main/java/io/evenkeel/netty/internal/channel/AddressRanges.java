package io.evenkeel.netty.internal.channel;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.internal.Text;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of IP networks, each an address or a CIDR block, and perhaps the peers of Unix sockets.
 * Immutable.
 */
public final class AddressRanges {
  /** Stands for a list that was never set, unlike one that was set to be empty. */
  public static final AddressRanges NONE = new AddressRanges(List.of(), false);

  private final List<IpSubnetFilterRule> networks;
  private final boolean unix;

  private AddressRanges(List<IpSubnetFilterRule> networks, boolean unix) {
    this.networks = networks;
    this.unix = unix;
  }

  public static AddressRanges parse(Collection<String> ranges) {
    return new AddressRanges(
        ranges.stream().filter(range -> !range.equals("unix")).map(AddressRanges::network).toList(),
        ranges.contains("unix"));
  }

  private static IpSubnetFilterRule network(String range) {
    String[] parts = range.strip().split("/", 2);
    InetAddress address = IpLiterals.parse(parts[0]);
    if (address == null || (parts.length == 2 && !parts[1].matches("[0-9]{1,3}"))) {
      throw new IllegalArgumentException(
          Text.quoted(range) + " is neither an IP address nor a block such as 10.0.0.0/8");
    }
    // An IPv4-mapped address is read as IPv4, but its prefix counts the 96 bits before that.
    int bits = parts[0].contains(":") ? 128 : 32;
    int mapping = bits - 8 * address.getAddress().length;
    int prefix = parts.length == 2 ? Integer.parseInt(parts[1]) : bits;
    Checks.between("the prefix length of " + Text.quoted(range), mapping, bits, prefix);
    return new IpSubnetFilterRule(address, prefix - mapping, IpFilterRuleType.ACCEPT);
  }

  public boolean isEmpty() {
    return networks.isEmpty() && !unix;
  }

  /** Whether this list was never set, and would take the place of one with addresses in it. */
  public boolean omits(AddressRanges before) {
    return this == NONE && !before.isEmpty();
  }

  /** Whether the address is in the set. A null address stands for the peer of a Unix socket. */
  public boolean contains(@Nullable InetAddress address) {
    if (address == null) {
      return unix;
    }
    InetSocketAddress socket = new InetSocketAddress(address, 0);
    return networks.stream().anyMatch(network -> network.matches(socket));
  }
}

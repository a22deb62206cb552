package io.evenkeel.core.upstream;

import io.evenkeel.core.internal.Checks;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A server that work can be sent to: an address and a weight.
 *
 * <pre>{@code
 * Upstream big = Upstream.of("orders-1.internal:8080").withWeight(3);
 * }</pre>
 *
 * <p>The address is the identity: two upstreams are equal when their normalised addresses are,
 * whatever their weights. Immutable. No method resolves a name.
 */
public final class Upstream {
  private static final int HEAVIEST = 1_000_000;

  private final SocketAddress address;
  private final String authority;
  private final int weight;

  private Upstream(SocketAddress address, String authority, int weight) {
    this.address = address;
    this.authority = authority;
    this.weight = weight;
  }

  /**
   * An upstream of weight 1 at {@code host:port} or {@code [IPv6 address]:port}.
   *
   * @throws IllegalArgumentException naming what is wrong with the text
   */
  public static Upstream of(String authority) {
    return at(Addresses.parse(authority));
  }

  /** An upstream of weight 1. The host is a name or an IP address. */
  public static Upstream of(String host, int port) {
    return at(Addresses.of(host, port));
  }

  private static Upstream at(InetSocketAddress address) {
    return new Upstream(address, Addresses.authority(address), 1);
  }

  /** A copy with another weight, from 0 (no traffic) to 1,000,000. */
  public Upstream withWeight(int weight) {
    return new Upstream(address, authority, Checks.between("weight", 0, HEAVIEST, weight));
  }

  /** Where to connect. For a host name this is an unresolved {@link InetSocketAddress}. */
  public SocketAddress address() {
    return address;
  }

  /** The normalised {@code host:port}, fit for a URI. */
  public String authority() {
    return authority;
  }

  /** This upstream's share of the traffic, relative to the others in its pool. */
  public int weight() {
    return weight;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Upstream that && authority.equals(that.authority);
  }

  @Override
  public int hashCode() {
    return authority.hashCode();
  }

  @Override
  public String toString() {
    return authority;
  }
}

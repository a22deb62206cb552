package io.evenkeel.netty.ingress;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.tls.ServerTls;
import io.netty.channel.Channel;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who may connect to a proxy, and how. A proxy's {@code newHandler()} applies only the {@code
 * allow} and {@code deny} lists.
 *
 * <pre>{@code
 * Ingress ingress = Ingress.builder().tls(tls).allow(List.of("10.0.0.0/8")).maxConnections(10_000).build();
 * HttpProxy.builder().ingress(ingress).pool(pool).build();
 * }</pre>
 *
 * <p>Thread-safe. Proxies that share one share its connection limit. A proxy that is reconfigured
 * keeps the count that it had, and so goes on sharing that with the others.
 */
public sealed interface Ingress permits DefaultIngress {
  /** Starts with no TLS, no PROXY protocol, and no restriction on who connects. */
  static Builder builder() {
    return new Builder();
  }

  /** The client's IP address: that in its PROXY header if it had one, and otherwise the peer's. */
  static Optional<InetAddress> clientAddress(Channel channel) {
    return Optional.ofNullable(ClientAddresses.address(channel));
  }

  /**
   * Collects the settings. Ranges are IP addresses, CIDR blocks, or {@code unix} for the peers of a
   * Unix socket. Not thread-safe.
   */
  final class Builder {
    private @Nullable ServerTls tls;
    private AddressRanges proxies = AddressRanges.NONE;
    private @Nullable AddressRanges allowed;
    private AddressRanges denied = AddressRanges.NONE;
    private int maxConnections;

    private Builder() {}

    /** Terminates TLS. */
    public Builder tls(ServerTls tls) {
      this.tls = requireNonNull(tls);
      return this;
    }

    /**
     * Peers in these ranges must begin with a PROXY header, version 1 or 2, whose address then
     * counts as the client's. Other peers are clients themselves, and no header of theirs is
     * trusted.
     */
    public Builder proxyProtocolFrom(Collection<String> ranges) {
      proxies = AddressRanges.parse(ranges);
      return this;
    }

    /** Closes connections from clients outside these ranges. Default: all are allowed. */
    public Builder allow(Collection<String> ranges) {
      allowed = AddressRanges.parse(ranges);
      return this;
    }

    /** Closes connections from clients in these ranges, even if they are also allowed. */
    public Builder deny(Collection<String> ranges) {
      denied = AddressRanges.parse(ranges);
      return this;
    }

    /**
     * While this many connections are open, a new one takes the place of an idle HTTP client, or is
     * closed if there is none. By default all proxies on a memory budget share one limit: a
     * connection for each 8 KiB of the budget, and at most about half of the process's file
     * descriptors.
     */
    public Builder maxConnections(int limit) {
      maxConnections = Checks.atLeast("max-connections", 1, limit);
      return this;
    }

    /** Makes an ingress with the current settings. */
    public Ingress build() {
      return new DefaultIngress(tls, proxies, allowed, denied, maxConnections);
    }
  }
}

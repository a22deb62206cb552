package io.evenkeel.netty.dns;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.dns.DnsRecordType;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pool's members in DNS, and looks again when the records expire.
 *
 * <pre>{@code
 * UpstreamPool pool = UpstreamPool.builder("orders")
 *     .discovery(DnsDiscovery.srv("_http._tcp.orders.internal").build(group))
 *     .balancer(Balancer.priorityTiers(Balancer.leastConnections()))
 *     .build();
 * }</pre>
 *
 * <p>Each address becomes a member, with its name in the {@link Upstream#HOST_NAME} label. A failed
 * lookup keeps what the last good one found. Members whose records are gone stay for {@link
 * Builder#dropAfter}. One instance may feed any number of pools; it has sockets and timers only
 * while it does. Thread-safe.
 */
public final class DnsDiscovery implements Discovery {
  private final EventLoopGroup group;
  private final DnsSettings settings;
  private final Supplier<Source> sources;

  private DnsDiscovery(EventLoopGroup group, DnsSettings settings, Supplier<Source> sources) {
    this.group = group;
    this.settings = settings;
    this.sources = sources;
  }

  /**
   * The A and AAAA records of a name, each of weight 1.
   *
   * @param authority {@code name:port}
   */
  public static Builder addresses(String authority) {
    if (!(Upstream.of(authority).address() instanceof InetSocketAddress address)
        || !address.isUnresolved()) {
      throw new IllegalArgumentException(Text.quoted(authority) + " has no name to look up");
    }
    return new Builder(() -> new AddressSource(address.getHostString(), address.getPort()));
  }

  /**
   * The addresses of the targets of a name's SRV records, with their ports, weights and priorities.
   * Priorities take effect only under {@link Balancer#priorityTiers}.
   */
  public static Builder srv(String name) {
    String checked = Names.checked(name);
    return new Builder(() -> new ServiceSource(checked));
  }

  @Override
  public void start(Feed feed) {
    new Watch(group.next(), settings, sources.get(), feed).start();
  }

  /** Collects the settings. It reads no file and opens no socket. Not thread-safe. */
  public static final class Builder {
    private final Supplier<Source> sources;
    private List<DnsRecordType> families = List.of(DnsRecordType.A, DnsRecordType.AAAA);
    private @Nullable List<InetSocketAddress> nameServers;
    private @Nullable List<String> searchDomains;
    private @Nullable Integer ndots;
    private Path hostsFile = Path.of("/etc/hosts");
    private Duration minTtl = Duration.ofSeconds(1);
    private Duration maxTtl = Duration.ofMinutes(5);
    private Duration timeout = Duration.ofSeconds(2);
    private Duration dropAfter = Duration.ofSeconds(30);

    // Tests replace these three.
    LongSupplier clock = System::nanoTime;
    Path resolvConf = Path.of("/etc/resolv.conf");
    Watch.Pause pause = (loop, length, then) -> loop.schedule(then, length.toNanos(), NANOSECONDS);

    private Builder(Supplier<Source> sources) {
      this.sources = sources;
    }

    /** Asks for A records alone. Default: both families. */
    public Builder ipv4Only() {
      families = List.of(DnsRecordType.A);
      return this;
    }

    /** Asks for AAAA records alone. Default: both families. */
    public Builder ipv6Only() {
      families = List.of(DnsRecordType.AAAA);
      return this;
    }

    /**
     * The name servers to ask, in order: each an IP address, with a port unless that is 53.
     * Default: those of {@code /etc/resolv.conf}.
     */
    public Builder nameServers(List<String> servers) {
      if (servers.isEmpty()) {
        throw new IllegalArgumentException("the list of name servers must not be empty");
      }
      nameServers = servers.stream().map(Names::server).toList();
      return this;
    }

    /**
     * The domains to try after a name that does not end in a dot; may be empty. Default: those of
     * {@code /etc/resolv.conf}.
     */
    public Builder searchDomains(List<String> domains) {
      searchDomains = domains.stream().map(Names::checked).toList();
      return this;
    }

    /**
     * A name with this many dots is tried by itself before the search domains, and one with fewer
     * after them. Default: as in {@code /etc/resolv.conf}, or else 1.
     */
    public Builder ndots(int ndots) {
      this.ndots = Checks.between("ndots", 0, 15, ndots);
      return this;
    }

    /** The file whose entries win over DNS. It need not exist. Default {@code /etc/hosts}. */
    public Builder hostsFile(Path file) {
      hostsFile = requireNonNull(file);
      return this;
    }

    /** The shortest and longest time between lookups, whatever the TTL. Default 1 s and 5 min. */
    public Builder ttlBounds(Duration min, Duration max) {
      Checks.positive("min-ttl", min);
      if (Checks.positive("max-ttl", max).compareTo(min) < 0) {
        throw new IllegalArgumentException(
            "max-ttl ("
                + Text.of(max)
                + ") must not be shorter than min-ttl ("
                + Text.of(min)
                + ")");
      }
      minTtl = min;
      maxTtl = max;
      return this;
    }

    /** How long one name server may take over one question. Default 2 s. */
    public Builder timeout(Duration timeout) {
      this.timeout = Checks.positive("the lookup's timeout", timeout);
      return this;
    }

    /**
     * How long DNS must keep saying that a name, or one family of its addresses, has no records
     * before their members are dropped. An outage of DNS drops nothing. Default 30 s.
     */
    public Builder dropAfter(Duration time) {
      dropAfter = Checks.notNegative("drop-after", time);
      return this;
    }

    /**
     * Makes the discovery, which starts when a pool takes it.
     *
     * @param group runs the lookups; it is never shut down
     * @throws IllegalArgumentException if the group cannot do socket I/O
     */
    public DnsDiscovery build(EventLoopGroup group) {
      return new DnsDiscovery(
          group,
          new DnsSettings(
              Transport.of(group),
              families,
              nameServers,
              searchDomains,
              ndots,
              hostsFile,
              resolvConf,
              minTtl,
              maxTtl,
              timeout,
              dropAfter,
              clock,
              pause),
          sources);
    }
  }
}

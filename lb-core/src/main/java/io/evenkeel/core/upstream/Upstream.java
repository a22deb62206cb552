package io.evenkeel.core.upstream;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A server that work can be sent to: an address, a weight and labels.
 *
 * <pre>{@code
 * Upstream big = Upstream.of("orders-1.internal:8080").withWeight(3);
 * }</pre>
 *
 * <p>The address is the identity: two upstreams are equal when their normalised addresses are,
 * whatever their weights and labels. Immutable. No method resolves a name.
 */
public final class Upstream {
  /** The label that {@code Balancer.preferZone} reads. */
  public static final String ZONE = "zone";

  /** The label that {@code Balancer.priorityTiers} reads; see {@link #withPriority}. */
  public static final String PRIORITY = "priority";

  /** The label that the built-in probes read; see {@link #withProbePort}. */
  public static final String PROBE_PORT = "probe-port";

  /** The label that holds the name under which an address was discovered. TLS verifies it. */
  public static final String HOST_NAME = "host-name";

  private static final int MAX_WEIGHT = 1_000_000;

  private final SocketAddress address;
  private final String authority;
  private final int weight;
  private final Map<String, String> labels;

  private Upstream(
      SocketAddress address, String authority, int weight, Map<String, String> labels) {
    this.address = address;
    this.authority = authority;
    this.weight = weight;
    this.labels = labels;
  }

  /**
   * Makes an upstream of weight 1 at {@code host:port}, {@code [IPv6 address]:port} or {@code
   * unix:/path}.
   *
   * @throws IllegalArgumentException naming what is wrong with the text
   */
  public static Upstream of(String authority) {
    UnixDomainSocketAddress socket = Addresses.parseUnix(authority.strip());
    return socket != null
        ? new Upstream(socket, "unix:" + socket.getPath(), 1, Map.of())
        : at(Addresses.parse(authority));
  }

  /** Makes an upstream of weight 1. The host is a name or an IP address. */
  public static Upstream of(String host, int port) {
    return at(Addresses.of(host, port));
  }

  private static Upstream at(InetSocketAddress address) {
    return new Upstream(address, Addresses.authority(address), 1, Map.of());
  }

  /**
   * Returns a copy on another port of the same host. A Unix socket has no port, and stays as it is.
   */
  public Upstream withPort(int port) {
    if (!(address instanceof InetSocketAddress)) {
      return this;
    }
    // Take the host from the authority: the address's host string turns into a name after a reverse
    // lookup.
    Upstream moved = of(authority.substring(0, authority.lastIndexOf(':')), port);
    return new Upstream(moved.address, moved.authority, weight, labels);
  }

  /** Returns a copy with another weight, from 0 (no traffic) to 1,000,000. */
  public Upstream withWeight(int weight) {
    return new Upstream(
        address, authority, Checks.between("weight", 0, MAX_WEIGHT, weight), labels);
  }

  /**
   * Returns a copy with one more label, or another value for one. Labels are for strategies to
   * read.
   */
  public Upstream withLabel(String name, String value) {
    if (name.equals(PRIORITY) && !value.matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException(
          "priority must be a number from 0 to 999999999, not " + Text.quoted(value));
    }
    Map<String, String> more = new TreeMap<>(labels);
    more.put(Checks.notBlank("a label's name", name), requireNonNull(value));
    return new Upstream(address, authority, weight, Collections.unmodifiableMap(more));
  }

  /**
   * Returns a copy with another priority. 0, the default, serves first; higher numbers are backups.
   */
  public Upstream withPriority(int priority) {
    return withLabel(PRIORITY, Integer.toString(priority));
  }

  /** Returns a copy that the built-in probes check on this port, whichever they are set to. */
  public Upstream withProbePort(int port) {
    return withLabel(
        PROBE_PORT, Integer.toString(Checks.between("the probe port", 1, 65535, port)));
  }

  /**
   * Where to connect. For a host name this is an unresolved {@link InetSocketAddress}, and for a
   * socket's path a {@link UnixDomainSocketAddress}.
   */
  public SocketAddress address() {
    return address;
  }

  /**
   * The normalised {@code host:port}, or {@code unix:/path}. {@link java.net.URI} can name neither
   * a socket nor a host with an underscore.
   */
  public String authority() {
    return authority;
  }

  /** This upstream's share of the traffic, relative to the others in its pool. */
  public int weight() {
    return weight;
  }

  /** The labels, in order of their names. */
  public Map<String, String> labels() {
    return labels;
  }

  /** See {@link #withPriority}. */
  public int priority() {
    return Integer.parseInt(labels.getOrDefault(PRIORITY, "0"));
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

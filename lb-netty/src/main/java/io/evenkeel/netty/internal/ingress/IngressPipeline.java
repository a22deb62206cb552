package io.evenkeel.netty.internal.ingress;

import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.channel.ClientRefusal;
import io.evenkeel.netty.internal.channel.ConnectionLimit;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.TlsInput;
import io.evenkeel.netty.tls.ServerTls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Admits client connections, and sets up what precedes a proxy in their pipelines. Thread-safe. */
public abstract class IngressPipeline {
  /** Fired down the pipeline once a PROXY header has been read and its client admitted. */
  public static final Object PROXY_HEADER_READ = new Object();

  private final @Nullable ServerTls tls;
  private final AddressRanges proxies;
  private final @Nullable AddressRanges allowed;
  private final AddressRanges denied;

  /** The connection limit, or zero for the memory budget's default. */
  private final int maxConnections;

  private volatile ConnectionLimit connections = new ConnectionLimit();

  protected IngressPipeline(
      @Nullable ServerTls tls,
      AddressRanges proxies,
      @Nullable AddressRanges allowed,
      AddressRanges denied,
      int maxConnections) {
    this.tls = tls;
    this.proxies = proxies;
    this.allowed = allowed;
    this.denied = denied;
    this.maxConnections = maxConnections;
  }

  /** What turns a new client away, or sets up its pipeline and hands it to the proxy. */
  public Consumer<Channel> initializer(
      List<String> protocols, Budget budget, Consumer<Channel> proxy) {
    Supplier<ChannelHandler> tlsHandlers = tls == null ? null : tls.handlers(protocols);
    return channel -> {
      boolean proxied = expectsProxyHeader(channel);
      if ((!proxied && !admits(channel)) || !countConnection(channel, budget)) {
        Sockets.reset(channel);
        return;
      }
      if (proxied) {
        channel.pipeline().addLast(new ProxyLineDecoder(), new ProxyHeaderHandler(this));
      }
      if (tlsHandlers != null) {
        channel.pipeline().addLast(new TlsInput(), tlsHandlers.get(), new HandshakeWatch());
      }
      proxy.accept(channel);
    };
  }

  /** Takes over the connection count of the ingress that this one replaces. */
  public void takeOverFrom(IngressPipeline before) {
    connections = before.connections;
  }

  /** The protections that the other ingress has and this one leaves out, by their builder names. */
  public List<String> omissionsFrom(IngressPipeline before) {
    List<String> omitted = new ArrayList<>();
    if (tls == null && before.tls != null) {
      omitted.add("tls");
    }
    if (allowed == null && before.allowed != null) {
      omitted.add("allow");
    }
    if (denied.omits(before.denied)) {
      omitted.add("deny");
    }
    if (proxies.omits(before.proxies)) {
      omitted.add("proxyProtocolFrom");
    }
    return omitted;
  }

  /** Refuses a reconfiguration that leaves out any protection. */
  public static void requireNoOmissions(List<String> omitted) {
    if (!omitted.isEmpty()) {
      throw new IllegalStateException(
          "the new settings would drop "
              + String.join(", ", omitted)
              + "; start from toBuilder() to keep what is in force, or call allowDowngrade()");
    }
  }

  public boolean terminatesTls() {
    return tls != null;
  }

  public boolean expectsProxyHeader(Channel channel) {
    return !proxies.isEmpty() && proxies.contains(ClientAddresses.address(channel));
  }

  /** Whether the address lists let this channel's client in. */
  public boolean admits(Channel channel) {
    if (allowed == null && denied.isEmpty()) {
      return true;
    }
    InetAddress client = ClientAddresses.address(channel);
    boolean admitted = (allowed == null || allowed.contains(client)) && !denied.contains(client);
    if (!admitted) {
      ClientRefusal.DENIED.record(
          channel, proxies.isEmpty() || client == null ? null : "as " + client.getHostAddress());
    }
    return admitted;
  }

  /**
   * Counts the connection, or returns false if it is over the limit. An ingress without a limit of
   * its own counts too, because the one that replaces it may have a limit.
   */
  private boolean countConnection(Channel channel, Budget budget) {
    return maxConnections > 0
        ? connections.admit(channel, maxConnections)
        : connections.admit(channel, Integer.MAX_VALUE)
            && budget.connections().admit(channel, budget.defaultMaxConnections());
  }
}

package io.evenkeel.gateway.server;

import io.evenkeel.gateway.config.Bind;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.config.ListenerPlan;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.EventLoopGroup;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The gateway's listening sockets, by address. Its methods block. */
public final class Ports {
  private final Transport transport;
  private final EventLoopGroup group;
  private final boolean shared;
  private final CompletableFuture<Void> mayAccept = new CompletableFuture<>();

  // Guarded by this.
  private Map<String, Port> open = Map.of();
  private Map<String, Port> reserved = Map.of();

  private Ports(Transport transport, EventLoopGroup group, boolean shared) {
    this.transport = transport;
    this.group = group;
    this.shared = shared;
  }

  public static Ports exclusive(Transport transport, EventLoopGroup group) {
    Ports ports = new Ports(transport, group, false);
    ports.startAccepting();
    return ports;
  }

  /**
   * A worker's, with {@code SO_REUSEPORT}. Clients wait in the backlog until {@link
   * #startAccepting}.
   */
  static Ports shared(Transport transport, EventLoopGroup group) {
    return new Ports(transport, group, true);
  }

  public void startAccepting() {
    mayAccept.complete(null);
  }

  /** The admin listener is never shared: the supervisor serves it. */
  public List<Bind> wantedBy(GatewayPlan plan) {
    return shared ? plan.listeners().stream().map(ListenerPlan::bind).toList() : plan.binds();
  }

  /**
   * Binds those that are not open, so that {@link #replace} cannot fail on them. If one cannot be
   * bound, it throws, and nothing has changed.
   */
  public synchronized void reserve(List<Bind> binds) {
    Map<String, Port> held = new HashMap<>(open);
    held.putAll(reserved);
    Map<String, Port> next = new LinkedHashMap<>();
    try {
      for (Bind bind : binds) {
        // A port that was chosen for the admin listener never passes to a proxy, nor the reverse.
        String key = Port.identity(bind) + (bind.admin() && bind.takesAnyPort() ? " admin" : "");
        while (next.containsKey(key)) {
          key += "+"; // port 0 may be named many times
        }
        Port kept = held.get(key);
        next.put(key, kept != null ? kept : new Port(bind, transport, group, shared, mayAccept));
      }
    } catch (RuntimeException failure) {
      closeExcept(next, held);
      throw failure;
    }
    held.keySet().removeAll(open.keySet());
    closeExcept(held, next);
    reserved = next;
  }

  /** Closes what was reserved and never opened. */
  public void release() {
    reserve(List.of());
  }

  /**
   * Makes these the open ports, and returns them in order. If one cannot be bound, it throws, and
   * the old ones are all as they were.
   */
  public synchronized List<Port> replace(List<Bind> binds) {
    reserve(binds);
    closeExcept(open, reserved);
    open = reserved;
    reserved = Map.of();
    return List.copyOf(open.values());
  }

  private static void closeExcept(Map<String, Port> ports, Map<String, Port> kept) {
    ports.forEach(
        (key, port) -> {
          if (!kept.containsKey(key)) {
            port.close().awaitUninterruptibly();
          }
        });
  }
}

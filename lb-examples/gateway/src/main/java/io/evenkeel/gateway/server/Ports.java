package io.evenkeel.gateway.server;

import io.evenkeel.gateway.config.Bind;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.EventLoopGroup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The gateway's listening sockets, by the address that the file gives. */
final class Ports {
  private final Transport transport;
  private final EventLoopGroup group;
  private Map<String, Port> open = Map.of();

  Ports(Transport transport, EventLoopGroup group) {
    this.transport = transport;
    this.group = group;
  }

  /**
   * Makes these the open ports, and returns them in order. If one cannot be bound, it throws, and
   * the old ones are all as they were.
   */
  synchronized List<Port> replace(List<Bind> binds) {
    Map<String, Port> next = new LinkedHashMap<>();
    try {
      for (Bind bind : binds) {
        String key = bind.text();
        while (next.containsKey(key)) {
          key += "+"; // port 0 may be named many times
        }
        Port kept = open.get(key);
        next.put(key, kept != null ? kept : new Port(bind, transport, group));
      }
    } catch (RuntimeException failure) {
      closeExcept(next, open);
      throw failure;
    }
    closeExcept(open, next);
    open = next;
    return List.copyOf(next.values());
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

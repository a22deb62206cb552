package io.evenkeel.gateway.server;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.gateway.config.Bind;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.config.ListenerPlan;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.unix.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The gateway's listening sockets, by address. Its methods block. */
public final class Ports {
  private final Transport transport;
  private final EventLoopGroup group;
  private final boolean shared;
  private final CompletableFuture<Void> mayAccept = new CompletableFuture<>();

  // Guarded by this.
  private Map<String, Port> open = Map.of();
  private Map<String, Port> reserved = Map.of();
  private Map<String, List<FileDescriptor>> inherited = new HashMap<>();
  private @Nullable Channel offer;

  private Ports(Transport transport, EventLoopGroup group, boolean shared) {
    this.transport = transport;
    this.group = group;
    this.shared = shared;
  }

  public static Ports exclusive(Transport transport, EventLoopGroup group) {
    return new Ports(transport, group, false);
  }

  /** A worker's, with {@code SO_REUSEPORT}. */
  static Ports shared(Transport transport, EventLoopGroup group) {
    return new Ports(transport, group, true);
  }

  /** Until then, clients wait in the backlog. */
  public void startAccepting() {
    mayAccept.complete(null);
  }

  /** The next {@link #replace} uses these sockets where it can, and closes the others. */
  public synchronized void inherit(Inheritance from) {
    inherited = from.fetch(group);
  }

  /** Offers the open sockets to another process, until {@link #endLoan}. */
  public synchronized Loan lend() {
    endLoan();
    List<String> keys = new ArrayList<>();
    List<FileDescriptor> sockets = new ArrayList<>();
    open.forEach(
        (key, port) ->
            port.descriptors()
                .forEach(
                    socket -> {
                      keys.add(key);
                      sockets.add(socket);
                    }));
    try {
      Loan loan = new Loan(Files.createTempDirectory("evenkeel").resolve("sockets"), keys);
      offer = loan.offer(sockets, group);
      return loan;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public synchronized void endLoan() {
    if (offer != null) {
      offer.close().awaitUninterruptibly();
      offer = null;
    }
  }

  /** Stops accepting, and leaves the sockets to the process that has fetched them. */
  public synchronized void leave() {
    open.values().forEach(Port::leave);
    open = Map.of();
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
        next.put(
            key,
            kept != null
                ? kept
                : new Port(
                    bind,
                    transport,
                    group,
                    shared,
                    mayAccept,
                    requireNonNullElse(inherited.remove(key), List.of())));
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
    endLoan(); // its descriptors may be about to close
    reserve(binds);
    closeExcept(open, reserved);
    inherited.values().forEach(unused -> unused.forEach(Inheritance::close));
    inherited.clear();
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

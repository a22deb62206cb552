package io.evenkeel.netty.testing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;

/** An upstream on loopback. Its connections are the test's to script, or a handler's to serve. */
public final class Origin implements AutoCloseable {
  public final List<Wire> connections = new CopyOnWriteArrayList<>();
  public final List<Message> requests = new CopyOnWriteArrayList<>();

  private final ServerSocket listener;
  private final BlockingQueue<Wire> unclaimed = new LinkedBlockingQueue<>();
  private final CompletableFuture<?> acceptor;
  private volatile Consumer<Wire> handler;

  public Origin(ServerSocket unbound, String host, int port) {
    listener = unbound;
    try {
      listener.bind(new InetSocketAddress(host, port), 500);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    acceptor = Waits.inBackground(this::acceptAll);
  }

  public static Origin on(String host, int port) {
    try {
      return new Origin(new ServerSocket(), host, port);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private Void acceptAll() {
    while (!listener.isClosed()) {
      try {
        Wire wire = new Wire(listener.accept());
        connections.add(wire);
        Consumer<Wire> serve = handler;
        if (serve == null) {
          unclaimed.add(wire);
        } else {
          Waits.inBackground(
              () -> {
                serve.accept(wire);
                return null;
              });
        }
      } catch (IOException | Wire.Cut gone) {
        // The loop's condition tells a closed listener from a client that has already left.
      }
    }
    return null;
  }

  public Origin serving(Consumer<Wire> handler) {
    this.handler = handler;
    return this;
  }

  /** Answers every request with what the function makes of it. */
  public Origin answering(Function<Message, String> answer) {
    return serving(
        wire -> {
          try (wire) {
            while (wire.hasInput()) {
              Message request = wire.message();
              requests.add(request);
              wire.send(answer.apply(request));
            }
          }
        });
  }

  public Origin answering(String body) {
    return answering(request -> Wire.ok(body));
  }

  public Wire accept() {
    try {
      return requireNonNull(
          unclaimed.poll(Waits.PATIENCE.toSeconds(), SECONDS), "nobody connected");
    } catch (InterruptedException interrupted) {
      throw new AssertionError(interrupted);
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  public Upstream upstream() {
    return Upstream.of(listener.getInetAddress().getHostAddress(), port());
  }

  @Override
  public void close() throws IOException {
    listener.close();
    acceptor.join();
    connections.forEach(Wire::close);
  }
}

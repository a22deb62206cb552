package io.evenkeel.gateway.server;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.gateway.admin.Drain;
import io.evenkeel.gateway.config.Bind;
import io.evenkeel.gateway.config.ConfigException;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.netty.transport.Transport;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jdk.net.ExtendedSocketOptions;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Both ends of the {@code handover-socket}. The new gateway connects and is told its inheritance.
 * Once it serves it says so, and only then does the old one change anything.
 */
public final class Handover implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Handover.class);
  private static final String TAKE = "take over, version 1";
  private static final String SERVING = "serving";

  /** The connection to the gateway that this one replaces. Only the main thread uses it. */
  private @Nullable SocketChannel predecessor;

  // Guarded by this.
  private @Nullable Listening listening;
  private boolean closed;

  private record Listening(Path path, ServerSocketChannel socket) {}

  /** Asks for the inheritance. There is none if no gateway runs. */
  public Inheritance takeOver(GatewayPlan plan, Transport transport) {
    Bind bind = plan.handoverSocket();
    if (bind == null) {
      throw new ConfigException("--take-over needs a 'handover-socket' in the file");
    }
    requireEpoll(bind, transport);
    try {
      if (!Files.exists(pathOf(bind))) {
        throw new ConnectException();
      }
      predecessor = SocketChannel.open(bind.address());
      requireSameUser(predecessor);
      return ask(predecessor, TAKE);
    } catch (ConnectException nobody) {
      LOG.info("No gateway holds {}, so there is nothing to take over", bind);
      return Inheritance.NONE;
    } catch (IOException failure) {
      throw new StartException(
          bind.place()
              + ": cannot take over through "
              + bind
              + ": "
              + requireNonNullElse(failure.getMessage(), "the gateway there hung up"));
    }
  }

  private static Inheritance ask(SocketChannel socket, String request) throws IOException {
    Link link = new Link(socket);
    link.send(request, List.of());
    List<String> answer = link.receive();
    if (!answer.get(0).equals(Link.DONE)) {
      throw new IOException(answer.get(1));
    }
    return Inheritance.decode(answer, 0, 1);
  }

  /** Completes a take-over if one was begun, and then waits on a thread of its own for the next. */
  public void serve(Replaceable gateway, Transport transport, Runnable onReplaced) {
    if (predecessor != null) {
      gateway.acceptOnceReady();
      try (SocketChannel socket = predecessor) {
        followLateChanges(gateway, ask(socket, SERVING).drains());
      } catch (IOException gone) {
        LOG.warn("The old gateway went before it was told to");
      }
      LOG.info("Took over");
    }
    follow(gateway, transport, onReplaced);
    gateway.onReload(
        () -> {
          try {
            follow(gateway, transport, onReplaced);
          } catch (StartException | ConfigException failure) {
            LOG.error("No gateway can take over: {}", failure.getMessage());
          }
        });
  }

  /** An operator may have drained or restored an upstream while this gateway started. */
  private static void followLateChanges(Replaceable gateway, List<Drain> latest) {
    Stream.concat(
            gateway.drains().stream()
                .filter(drain -> !latest.contains(drain))
                .map(drain -> new Drain(drain.pool(), drain.address(), Drain.Mode.RESTORED)),
            latest.stream())
        .forEach(drain -> gateway.apply(drain).toCompletableFuture().join());
  }

  private synchronized void follow(Replaceable gateway, Transport transport, Runnable onReplaced) {
    Bind bind = gateway.plan().handoverSocket();
    if (closed || (bind != null && listening != null && listening.path.equals(pathOf(bind)))) {
      return;
    }
    stopListening();
    if (bind == null) {
      return;
    }
    requireEpoll(bind, transport);
    Port.removeIfAbandoned(UnixDomainSocketAddress.of(pathOf(bind)), bind);
    try {
      ServerSocketChannel socket =
          ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(bind.address());
      listening = new Listening(pathOf(bind), socket);
      Files.setPosixFilePermissions(pathOf(bind), PosixFilePermissions.fromString("rw-------"));
      new DefaultThreadFactory("evenkeel-handover", true)
          .newThread(() -> await(socket, gateway, onReplaced))
          .start();
    } catch (IOException failure) {
      throw new StartException(
          bind.place() + ": cannot listen on " + bind + ": " + failure.getMessage());
    }
  }

  private void await(ServerSocketChannel server, Replaceable gateway, Runnable onReplaced) {
    while (server.isOpen()) {
      try (SocketChannel successor = server.accept()) {
        requireSameUser(successor);
        handOver(new Link(successor), gateway, onReplaced);
      } catch (EOFException | ClosedChannelException routine) {
        // Another start has only looked whether the socket is in use, or this gateway is stopping.
      } catch (IOException | RuntimeException failure) {
        Exit.ifOutOfMemory(failure);
        LOG.warn("Not taken over: {}", failure.getMessage());
        LockSupport.parkNanos(
            SECONDS.toNanos(1)); // accept may go on failing, for lack of descriptors
      }
    }
  }

  private void handOver(Link link, Replaceable gateway, Runnable onReplaced) throws IOException {
    if (!link.receive().equals(List.of(TAKE))) {
      link.send(Link.FAILED, List.of("the running gateway hands over in another way"));
      return;
    }
    try {
      link.send(Link.DONE, new Inheritance(gateway.lend(), gateway.drains(), 0, 1).encode());
      if (!link.receive().equals(List.of(SERVING))) {
        throw new EOFException();
      }
    } catch (EOFException gone) {
      throw new IOException("the new gateway gave up", gone);
    } finally {
      gateway.endLoans();
    }
    LOG.info("A new gateway has taken over");
    List<Drain> drains = gateway.drains();
    close();
    gateway.retire();
    try {
      link.send(Link.DONE, new Inheritance(List.of(), drains, 0, 1).encode());
    } finally {
      onReplaced.run();
    }
  }

  private static void requireSameUser(SocketChannel peer) throws IOException {
    if (!peer.getOption(ExtendedSocketOptions.SO_PEERCRED)
        .user()
        .equals(Files.getOwner(Path.of("/proc/self")))) {
      throw new IOException("the other process is another user's");
    }
  }

  /** The JDK cannot pass a socket to another process. */
  public static void requireEpoll(Bind bind, Transport transport) {
    if (!transport.equals(Transport.epoll())) {
      throw new ConfigException(bind.place() + ": 'handover-socket' needs the epoll transport");
    }
  }

  private static Path pathOf(Bind bind) {
    return ((UnixDomainSocketAddress) bind.address()).getPath();
  }

  private void stopListening() {
    if (listening != null) {
      FileUtils.deleteQuietly(listening.path.toFile());
      IOUtils.closeQuietly(listening.socket);
      listening = null;
    }
  }

  /** From now on no gateway can take over from this one. */
  @Override
  public synchronized void close() {
    closed = true;
    stopListening();
  }
}

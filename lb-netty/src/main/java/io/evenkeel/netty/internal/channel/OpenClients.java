package io.evenkeel.netty.internal.channel;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.internal.Checks;
import io.netty.channel.Channel;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** The client connections of one proxy, and the steps of shutting them down. Thread-safe. */
public final class OpenClients {
  /** One client connection. {@code drain} and {@code abort} are called on its event loop. */
  public interface Client {
    Channel channel();

    /** Closes the connection as soon as that costs its client no request. */
    void drain();

    /** Closes the connection now, and aborts whatever is in flight. */
    void abort();
  }

  /** The phases of a shutdown. Each leads to the next, and none is entered twice. */
  private enum Phase {
    SERVING,
    /** Clients are asked to close, and new ones are still served. */
    LEAVING,
    /** New clients are refused, and idle ones closed. */
    DRAINING,
    ABORTING
  }

  private final Set<Client> open = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> empty = new CompletableFuture<>();
  private final CompletableFuture<Void> finished;
  private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.SERVING);

  /** {@code cleanUp} runs once the last client has closed during a shutdown. */
  public OpenClients(Runnable cleanUp) {
    finished = empty.thenRun(cleanUp);
  }

  /** Registers a client, or returns false if the proxy takes no more. */
  public boolean add(Client client) {
    open.add(client);
    if (isDraining()) {
      remove(client);
      return false;
    }
    return true;
  }

  /**
   * Registers a client that takes over an open connection, such as a tunnel. Unlike a new client,
   * it is accepted while the proxy drains.
   */
  public void addSuccessor(Client client) {
    open.add(client);
    if (phase.get() == Phase.ABORTING) {
      client.channel().eventLoop().execute(client::abort);
    }
  }

  /** Unregisters a client. Call once it has released every lease and buffer. */
  public void remove(Client client) {
    open.remove(client);
    finishIfEmpty();
  }

  /** Whether clients should be asked to close. */
  public boolean isLeaving() {
    return phase.get() != Phase.SERVING;
  }

  public boolean isDraining() {
    return phase.get() == Phase.DRAINING || phase.get() == Phase.ABORTING;
  }

  /**
   * Starts draining after {@code delay}, and aborting {@code grace} later. A second call can bring
   * either step forward, but cannot put it off.
   */
  public CompletionStage<Void> shutdown(Duration delay, Duration grace) {
    Checks.notNegative("shutdown-delay", delay);
    Checks.notNegative("shutdown-grace", grace);
    phase.compareAndSet(Phase.SERVING, Phase.LEAVING);
    after(
        delay,
        () -> {
          phase.compareAndSet(Phase.LEAVING, Phase.DRAINING);
          forEachClient(Client::drain);
          finishIfEmpty();
          after(
              grace,
              () -> {
                phase.set(Phase.ABORTING);
                forEachClient(Client::abort);
              });
        });
    return finished.copy();
  }

  private void after(Duration wait, Runnable step) {
    if (wait.isZero()) {
      step.run();
    } else if (!empty.isDone()) {
      // The proxy has no loop of its own. This executor's thread ends once it has nothing to do.
      Future<?> timer = GlobalEventExecutor.INSTANCE.schedule(step, wait.toNanos(), NANOSECONDS);
      empty.thenRun(() -> timer.cancel(false));
    }
  }

  private void forEachClient(Consumer<Client> step) {
    for (Client client : open) {
      try {
        client.channel().eventLoop().execute(() -> step.accept(client));
      } catch (RejectedExecutionException loopEnded) {
        remove(client);
      }
    }
  }

  private void finishIfEmpty() {
    if (isDraining() && open.isEmpty()) {
      empty.complete(null);
    }
  }
}

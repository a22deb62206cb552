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
import java.util.function.Consumer;

/** The client connections of one proxy, and the steps of shutting them down. Thread-safe. */
public final class OpenClients {
  /** One connection. Its methods are called on its own event loop. */
  public interface Client {
    Channel channel();

    /** Closes now if nothing is in flight, and otherwise as soon as that has ended. */
    void drain();

    /** Cuts whatever is in flight. */
    void abort();
  }

  private final Set<Client> open = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> empty = new CompletableFuture<>();
  private final CompletableFuture<Void> finished;
  private volatile boolean leaving;
  private volatile boolean draining;

  /** The action runs when a shutdown has seen the last client go. */
  public OpenClients(Runnable cleanUp) {
    finished = empty.thenRun(cleanUp);
  }

  /** Registers a client, or returns false if the proxy takes no more. */
  public boolean add(Client client) {
    open.add(client);
    if (draining) {
      remove(client);
      return false;
    }
    return true;
  }

  /** Call when the client has let go of every lease and buffer. */
  public void remove(Client client) {
    open.remove(client);
    finishIfEmpty();
  }

  /** Whether clients should be asked to close. */
  public boolean isLeaving() {
    return leaving;
  }

  public boolean isDraining() {
    return draining;
  }

  /** A second call can bring either step forward, but cannot put it off. */
  public CompletionStage<Void> shutdown(Duration delay, Duration grace) {
    Checks.notNegative("shutdown-delay", delay);
    Checks.notNegative("shutdown-grace", grace);
    leaving = true;
    after(
        delay,
        () -> {
          draining = true;
          tellEach(Client::drain);
          finishIfEmpty();
          after(grace, () -> tellEach(Client::abort));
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

  private void tellEach(Consumer<Client> step) {
    for (Client client : open) {
      try {
        client.channel().eventLoop().execute(() -> step.accept(client));
      } catch (RejectedExecutionException loopEnded) {
        remove(client);
      }
    }
  }

  private void finishIfEmpty() {
    if (draining && open.isEmpty()) {
      empty.complete(null);
    }
  }
}

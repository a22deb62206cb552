package io.evenkeel.benchmarks.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests by the clock, on whichever connection is free. It has a thread of its own because
 * a selector cannot wait for less than a millisecond, and spinning would starve the origins.
 */
final class Pacer implements AutoCloseable {
  private final BlockingQueue<Connection> free;
  private final Thread thread;
  private volatile @Nullable IOException failure;

  private Pacer(List<Connection> connections, int perSecond, int requests) {
    free = new ArrayBlockingQueue<>(connections.size(), false, connections);
    thread = new Thread(() -> send(perSecond, requests), "pacer");
  }

  /** The thread runs on the cores of its caller. */
  static Pacer start(List<Connection> connections, int perSecond, int requests) {
    Pacer pacer = new Pacer(connections, perSecond, requests);
    pacer.thread.start();
    return pacer;
  }

  void giveBack(Connection connection) {
    free.add(connection);
  }

  private void send(int perSecond, int requests) {
    long start = System.nanoTime();
    try {
      for (int sent = 0; sent < requests; sent++) {
        long due = start + SECONDS.toNanos(sent) / perSecond;
        while (due - System.nanoTime() > 0) {
          LockSupport.parkNanos(due - System.nanoTime());
        }
        free.take().ask(due);
      }
    } catch (IOException e) {
      failure = e;
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** The interrupt is harmless: it closes only a blocking channel. */
  @Override
  public void close() throws IOException {
    thread.interrupt();
    IOException cause = failure;
    if (cause != null) {
      throw cause;
    }
  }
}

package io.evenkeel.origin.connection;

import io.evenkeel.origin.stage.Stage;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.LoggerFactory;

/**
 * Where connections wait for their clients, all on one thread, and are closed when overdue.
 *
 * <p>Parking never blocks. That breaks the cycle from the reply stage back to the parse stage, in
 * which full queues would otherwise wait for each other for ever.
 */
final class Parking implements AutoCloseable {
  private static final long SWEEP_MILLIS = 200;
  private static final int EVICTED_AT_ONCE = 16;

  /** A client that has paused for less is taken to be at work, and is never evicted. */
  private static final long PATIENCE_NANOS = 1_000_000_000;

  private final int operation;
  private final Stage<Connection> next;
  private final Selector selector = Selector.open();
  private final Thread thread;
  private final Queue<Connection> arrivals = new ConcurrentLinkedQueue<>();
  private volatile boolean crowded;

  // The thread's own. Since when each connection has waited, the longest first.
  private final Map<Connection, Long> parked = new LinkedHashMap<>();
  private long lastSweep = System.nanoTime();

  /** A connection goes to {@code next} when it is ready for the selector's {@code operation}. */
  Parking(String name, int operation, Stage<Connection> next) throws IOException {
    this.operation = operation;
    this.next = next;
    thread = new Thread(this::run, "origin-" + name);
  }

  void start() {
    thread.start();
  }

  void park(Connection connection) {
    arrivals.add(connection);
    selector.wakeup();
  }

  /** Closes some of the connections that have waited longest. */
  void makeRoom() {
    crowded = true;
    selector.wakeup();
  }

  private void run() {
    try {
      while (!Thread.currentThread().isInterrupted()) {
        admitArrivals();
        selector.select(SWEEP_MILLIS);
        // Taken before a full queue can hold this thread, since that wait is no client's fault.
        long now = System.nanoTime();
        for (SelectionKey key : selector.selectedKeys()) {
          Connection connection = (Connection) key.attachment();
          parked.remove(connection);
          if (watch(connection, 0)) {
            next.put(connection);
          }
        }
        selector.selectedKeys().clear();
        sweep(now);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } catch (IOException failure) {
      LoggerFactory.getLogger(Parking.class).error("The selector failed", failure);
    }
  }

  private void admitArrivals() throws InterruptedException {
    // Only those here now, or clients that keep coming back would starve the parked ones.
    for (int left = arrivals.size(); left > 0; left--) {
      Connection connection = arrivals.remove();
      if (operation == SelectionKey.OP_READ && connection.hasUnparsed()) {
        next.put(connection);
      } else if (watch(connection, operation)) {
        parked.put(connection, System.nanoTime());
      }
    }
  }

  private boolean watch(Connection connection, int operations) {
    try {
      connection.socket.register(selector, operations, connection);
      return true;
    } catch (ClosedChannelException | CancelledKeyException closed) {
      connection.close();
      return false;
    }
  }

  private void sweep(long now) {
    if (!crowded && now - lastSweep < SWEEP_MILLIS * 1_000_000) {
      return;
    }
    int toEvict = crowded ? EVICTED_AT_ONCE : 0;
    crowded = false;
    lastSweep = now;
    Iterator<Map.Entry<Connection, Long>> oldestFirst = parked.entrySet().iterator();
    while (oldestFirst.hasNext()) {
      Map.Entry<Connection, Long> waiting = oldestFirst.next();
      Connection connection = waiting.getKey();
      boolean evicted = toEvict-- > 0 && now - waiting.getValue() > PATIENCE_NANOS;
      if (evicted || connection.isOverdue(now)) {
        oldestFirst.remove();
        connection.close();
      }
    }
  }

  @Override
  public void close() {
    Quietly.stop(thread);
    Quietly.close(selector);
  }
}

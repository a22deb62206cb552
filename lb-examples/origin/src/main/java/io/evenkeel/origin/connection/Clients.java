package io.evenkeel.origin.connection;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The open connections, and the memory that they share. Any thread may call. */
final class Clients {
  /** So much is always granted, so that large messages cannot crowd out ordinary ones. */
  private static final long SMALL = 8 * 1024;

  private final Map<Connection, Long> bytesByConnection = new ConcurrentHashMap<>();
  private final long memory;
  private long bytesHeld;

  Clients(long memory) {
    this.memory = memory;
  }

  void add(Connection connection) {
    bytesByConnection.put(connection, 0L);
  }

  /** Sets what the connection holds, unless there is no room for that. */
  synchronized boolean hold(Connection connection, long bytes) {
    Long before = bytesByConnection.get(connection);
    long counted = bytes <= SMALL ? 0 : bytes;
    if (before == null || bytesHeld - before + counted > memory) {
      return false;
    }
    bytesHeld += counted - before;
    bytesByConnection.put(connection, counted);
    return true;
  }

  synchronized void remove(Connection connection) {
    Long held = bytesByConnection.remove(connection);
    bytesHeld -= held == null ? 0 : held;
  }

  int count() {
    return bytesByConnection.size();
  }

  void closeAll() {
    bytesByConnection.keySet().forEach(Connection::close);
  }
}

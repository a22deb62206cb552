package io.evenkeel.origin.connection;

import io.evenkeel.origin.memory.SharedMemory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The open connections, and the memory that they share. Any thread may call. */
final class Clients {
  final SharedMemory memory;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();

  Clients(long memory) {
    this.memory = new SharedMemory(memory);
  }

  void add(Connection connection) {
    open.add(connection);
  }

  void remove(Connection connection) {
    open.remove(connection);
  }

  int count() {
    return open.size();
  }

  void closeAll() {
    open.forEach(Connection::close);
  }
}

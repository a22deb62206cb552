package io.evenkeel.origin;

import io.evenkeel.origin.connection.Limits;
import io.evenkeel.origin.http.Handler;
import io.evenkeel.origin.stage.StageStatus;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One server on loopback and its clients, all closed after the test. */
final class Rig implements AfterEachCallback {
  /** Far more than the sockets' buffers hold. */
  static final long HUGE = 64 << 20;

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  OriginServer server;
  InetSocketAddress address;

  static void writeHuge(Path file) throws IOException {
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(HUGE);
    }
  }

  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  void serve(Handler handler) throws IOException {
    serve(Limits.DEFAULT, handler);
  }

  void serve(Limits limits, Handler handler) throws IOException {
    server = own(OriginServer.start(new InetSocketAddress("127.0.0.1", 0), limits, handler));
    address = server.address();
  }

  Client connect() throws IOException {
    return own(new Client(address));
  }

  /** So many clients, each of which has sent these bytes. */
  List<Client> crowd(int count, String bytes) throws IOException {
    List<Client> clients = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      clients.add(connect().send(bytes));
    }
    return clients;
  }

  Client.Answer ask(String line, String... fields) throws IOException {
    try (Client client = new Client(address)) {
      return client.ask(line, fields);
    }
  }

  StageStatus stage(String name) {
    return server.stages().stream().filter(it -> it.name().equals(name)).findAny().orElseThrow();
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }
}

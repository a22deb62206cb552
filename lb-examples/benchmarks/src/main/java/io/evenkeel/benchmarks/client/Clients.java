package io.evenkeel.benchmarks.client;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Connections to one server, which stay open between loads. It belongs to one thread. */
public final class Clients implements AutoCloseable {
  /** A server that is silent for this long has failed a request. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final InetSocketAddress server;
  private final Dialogue dialogue;
  private final Selector selector = Selector.open();
  private final List<Connection> connections = new ArrayList<>();
  private final Queue<Connection> readable = new ArrayDeque<>();
  private final ByteBuffer scratch = ByteBuffer.allocateDirect(16 * 1024);

  public Clients(InetSocketAddress server, Dialogue dialogue) throws IOException {
    this.server = server;
    this.dialogue = dialogue;
  }

  public int size() {
    return connections.size();
  }

  /** Opens connections until there are so many. They send nothing yet. */
  public void growTo(int count) throws IOException {
    while (size() < count) {
      connect();
    }
  }

  /** Opens one more connection, and has one request answered on it. */
  public void addServed() throws IOException {
    connect().ask(System.nanoTime());
    nextAnswer();
  }

  /**
   * Opens one more connection, and says whether its first request was answered in time. If not,
   * these clients are good only for closing.
   */
  public boolean addIfServedWithin(Duration limit) throws IOException {
    connect().ask(System.nanoTime());
    return pollAnswer(limit) != null;
  }

  /** One request on each connection, one after another. */
  public void askEach() throws IOException {
    for (Connection connection : connections) {
      connection.ask(System.nanoTime());
      nextAnswer();
    }
  }

  /**
   * Keeps some connections, spread evenly over all, asking as fast as they are answered.
   *
   * @return the number of requests, all of which have been answered
   */
  public long saturate(int active, Duration length) throws IOException {
    long start = System.nanoTime();
    for (int i = 0; i < active; i++) {
      connections.get(i * size() / active).ask(start);
    }
    long asked = active;
    for (long answered = 0; answered < asked; answered++) {
      Connection free = nextAnswer();
      long now = System.nanoTime();
      if (now - start < length.toNanos()) {
        free.ask(now);
        asked++;
      }
    }
    return asked;
  }

  /**
   * Sends requests at even intervals, and times each from when it was due. So a stall counts
   * against every request that it delays, and not just those that were already sent.
   */
  public Latencies atRate(int perSecond, Duration length) throws IOException {
    long[] nanos = new long[Math.toIntExact(perSecond * length.toMillis() / 1000)];
    try (Pacer pacer = Pacer.start(connections, perSecond, nanos.length)) {
      for (int i = 0; i < nanos.length; i++) {
        Connection free = nextAnswer();
        nanos[i] = System.nanoTime() - free.dueNanos();
        pacer.giveBack(free);
      }
    }
    return new Latencies(nanos);
  }

  private Connection connect() throws IOException {
    SocketChannel channel = SocketChannel.open();
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      // Closes with a reset, or thousands of ports would be left in TIME_WAIT by every round.
      channel.setOption(StandardSocketOptions.SO_LINGER, 0);
      channel.socket().connect(server, (int) PATIENCE.toMillis());
      Connection connection = new Connection(channel, dialogue);
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, connection);
      connections.add(connection);
      return connection;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private Connection nextAnswer() throws IOException {
    Connection answered = pollAnswer(PATIENCE);
    if (answered == null) {
      throw new BenchmarkException("a request had no answer in " + PATIENCE.toSeconds() + " s");
    }
    return answered;
  }

  private @Nullable Connection pollAnswer(Duration limit) throws IOException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < limit.toNanos()) {
      if (readable.isEmpty()) {
        selector.select(key -> readable.add((Connection) key.attachment()), limit.toMillis());
      }
      Connection connection = readable.poll();
      if (connection != null && connection.read(scratch)) {
        return connection;
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    try (selector) {
      for (SelectionKey key : selector.keys()) {
        key.channel().close();
      }
    }
  }
}

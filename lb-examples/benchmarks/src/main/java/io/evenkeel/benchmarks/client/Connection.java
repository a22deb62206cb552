package io.evenkeel.benchmarks.client;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** A socket with at most one request open. One thread may ask, and another read. */
final class Connection {
  private final SocketChannel channel;
  private final ByteBuffer request;
  private final Dialogue.Reader reader;
  private long dueNanos;

  /** Written after {@code dueNanos}, and so publishes it to the reading thread. */
  private volatile boolean asked;

  Connection(SocketChannel channel, Dialogue dialogue) {
    this.channel = channel;
    request = dialogue.newRequest();
    reader = dialogue.newReader();
  }

  void ask(long dueNanos) throws IOException {
    this.dueNanos = dueNanos;
    asked = true;
    channel.write(request.clear());
    if (request.hasRemaining()) {
      throw new BenchmarkException("a request did not fit an empty socket buffer");
    }
  }

  /** When the last request should have been sent. */
  long dueNanos() {
    return dueNanos;
  }

  /** Reads what has come, and says whether that ends the answer. */
  boolean read(ByteBuffer scratch) throws IOException {
    int count = channel.read(scratch.clear());
    if (count < 0) {
      throw new BenchmarkException("the server closed a connection");
    }
    if (count > 0 && !asked) {
      throw new BenchmarkException("the server sent bytes that answer no request");
    }
    if (count == 0 || !reader.read(scratch.flip())) {
      return false;
    }
    asked = false;
    return true;
  }
}

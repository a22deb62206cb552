package io.evenkeel.benchmarks.client;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.nio.ByteBuffer;

/** Accepts only the message that was sent. */
final class EchoReader implements Dialogue.Reader {
  private final byte[] message;
  private int seen;

  EchoReader(byte[] message) {
    this.message = message;
  }

  @Override
  public boolean read(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      if (seen == message.length || bytes.get() != message[seen++]) {
        throw new BenchmarkException("an echo differed from its message");
      }
    }
    seen %= message.length;
    return seen == 0;
  }
}

package io.evenkeel.origin.cgi;

import io.evenkeel.origin.http.Refusal;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.Semaphore;

/** What one running script has printed, in memory that all scripts share. One thread uses it. */
final class OutputBuffer implements AutoCloseable {
  /** So much is always granted, so that large outputs cannot crowd out ordinary ones. */
  private static final int SMALL = 8 * 1024;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final Semaphore room;
  private int taken;

  OutputBuffer(Semaphore room) {
    this.room = room;
  }

  void add(byte[] piece) throws Refusal {
    int size = bytes.size() + piece.length;
    if (size > SMALL) {
      if (!room.tryAcquire(size - taken)) {
        throw new Refusal(503, "There is no memory for so much output now.");
      }
      taken = size;
    }
    bytes.writeBytes(piece);
  }

  int size() {
    return bytes.size();
  }

  byte[] toByteArray() {
    return bytes.toByteArray();
  }

  @Override
  public void close() {
    room.release(taken);
  }
}

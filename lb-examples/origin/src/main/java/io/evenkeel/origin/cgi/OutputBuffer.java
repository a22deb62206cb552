package io.evenkeel.origin.cgi;

import io.evenkeel.origin.http.Refusal;
import io.evenkeel.origin.memory.SharedMemory;
import java.io.ByteArrayOutputStream;

/** What one running script has printed, in memory that all scripts share. One thread uses it. */
final class OutputBuffer implements AutoCloseable {
  private final SharedMemory.Share share;
  private ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  OutputBuffer(SharedMemory memory) {
    share = memory.newShare();
  }

  void add(byte[] piece) throws Refusal {
    if (!share.resize(bytes.size() + piece.length)) {
      // Others have its room already, and killing the script takes a while.
      bytes = new ByteArrayOutputStream();
      throw new Refusal(503, "There is no memory for so much output now.");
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
    share.release();
  }
}

package io.evenkeel.benchmarks.client;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.nio.ByteBuffer;

/** Accepts only a 200 with an unchunked body of a known length. It makes no garbage. */
final class HttpReader implements Dialogue.Reader {
  private static final String STATUS = "HTTP/1.1 200";
  private static final String HEAD_END = "\r\n\r\n";

  private final int bodyBytes;
  private final StringBuilder status = new StringBuilder(STATUS.length());
  private int headEndSeen;
  private int bodySeen;

  HttpReader(int bodyBytes) {
    this.bodyBytes = bodyBytes;
  }

  @Override
  public boolean read(ByteBuffer bytes) {
    while (headEndSeen < HEAD_END.length()) {
      if (!bytes.hasRemaining()) {
        return false;
      }
      readHead((char) bytes.get());
    }
    bodySeen += bytes.remaining();
    if (bodySeen > bodyBytes) {
      throw new BenchmarkException("a body had more than " + bodyBytes + " bytes");
    }
    if (bodySeen < bodyBytes) {
      return false;
    }
    status.setLength(0);
    headEndSeen = 0;
    bodySeen = 0;
    return true;
  }

  private void readHead(char next) {
    if (status.length() == STATUS.length()) {
      headEndSeen = next == HEAD_END.charAt(headEndSeen) ? headEndSeen + 1 : 0;
    } else if (status.append(next).length() == STATUS.length() && !STATUS.contentEquals(status)) {
      throw new BenchmarkException("a request was answered with " + status);
    }
  }
}

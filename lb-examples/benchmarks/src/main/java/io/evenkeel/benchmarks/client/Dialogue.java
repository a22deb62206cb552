package io.evenkeel.benchmarks.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.benchmarks.load.RequestFields;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** What a connection asks again and again, and how it knows the answer. */
public final class Dialogue {
  /** Reads the answers of one connection. */
  interface Reader {
    /** Takes all the bytes, and says whether they end an answer. It throws if they are wrong. */
    boolean read(ByteBuffer bytes);
  }

  private final byte[] request;
  private final Supplier<Reader> readers;

  private Dialogue(byte[] request, Supplier<Reader> readers) {
    this.request = request;
    this.readers = readers;
  }

  /** The request that wrk sends, to be answered with 200 and a body of this length. */
  public static Dialogue http(URI url, int bodyBytes) {
    String request =
        "GET %s HTTP/1.1\r\nHost: %s\r\n%s\r\n"
            .formatted(url.getRawPath(), url.getRawAuthority(), RequestFields.asLines());
    return new Dialogue(request.getBytes(US_ASCII), () -> new HttpReader(bodyBytes));
  }

  public static Dialogue echo(int bytes) {
    byte[] message = new byte[bytes];
    for (int i = 0; i < bytes; i++) {
      message[i] = (byte) i;
    }
    return new Dialogue(message, () -> new EchoReader(message));
  }

  ByteBuffer newRequest() {
    return ByteBuffer.wrap(request);
  }

  Reader newReader() {
    return readers.get();
  }
}

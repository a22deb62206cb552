package io.evenkeel.netty.http.exchange;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaders;

/**
 * Changes one body as it streams. The sender is paused whenever the receiver falls behind.
 *
 * <pre>{@code
 * BodyTransformer upperCaseLines = (in, out) -> {
 *   int length = in.bytesBefore((byte) '\n') + 1;   // 0 until a whole line has come
 *   out.writeCharSequence(in.readString(length, UTF_8).toUpperCase(Locale.ROOT), UTF_8);
 * };
 * }</pre>
 *
 * <p>Its methods run on the client's event loop, and must not block. The proxy owns and releases
 * both buffers. If a method throws, the client gets 502, or a cut body once the response has begun.
 */
@FunctionalInterface
public interface BodyTransformer {
  /**
   * Reads from {@code in} and writes to {@code out}. It is called again for as long as it reads
   * something. What it leaves unread comes again with the next piece, and may be 64 KiB at most.
   * Writing without reading is an error.
   */
  void transform(ByteBuf in, ByteBuf out);

  /**
   * The body has ended. By default what is left unread passes unchanged.
   *
   * @param trailers may be changed
   */
  default void finish(ByteBuf rest, ByteBuf out, HttpHeaders trailers) {
    out.writeBytes(rest);
  }

  /** About how many bytes it holds now, which count against the memory budget. */
  default long footprint() {
    return 0;
  }

  /** Frees what it holds. It is called once, however the body ends. */
  default void close() {}
}

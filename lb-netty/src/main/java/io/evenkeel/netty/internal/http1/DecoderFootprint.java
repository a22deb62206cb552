package io.evenkeel.netty.internal.http1;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import java.util.List;

/**
 * Limits the number of headers that Netty's decoder reads, and estimates the memory that it holds
 * between reads. The decoder does neither itself.
 */
final class DecoderFootprint {
  private int headers;

  /** The bytes that the decoder has consumed for a head or trailers that it has yet to emit. */
  private long unfinished;

  /** The decoder copies each line into one buffer, which grows and never shrinks. */
  private int lineBuffer;

  /** Call for each header. The decoder turns the exception into an invalid message. */
  void onHeader(byte[] line) {
    lineBuffer = Math.max(lineBuffer, line.length);
    if (++headers > HttpLimits.MOST_HEADERS) {
      throw new TooLongHttpHeaderException("more than " + HttpLimits.MOST_HEADERS + " headers");
    }
  }

  /** Call after each step of the decoder, with what that consumed and emitted. */
  void onDecoded(int consumed, List<Object> emitted) {
    if (emitted.isEmpty()) {
      unfinished = Math.min(unfinished + consumed, HttpLimits.LARGEST_HEAD);
      return;
    }
    unfinished = 0;
    headers = 0;
    if (emitted.get(0) instanceof HttpContent chunk) {
      int sizeLine = consumed - chunk.content().readableBytes();
      lineBuffer = Math.max(lineBuffer, Math.min(sizeLine, HttpLimits.LONGEST_LINE));
    }
  }

  /** The estimate, without the input that the decoder has yet to consume. */
  long bytes() {
    return unfinished + (long) headers * Headers.OVERHEAD + lineBuffer;
  }
}

package io.evenkeel.netty.internal.message;

import io.evenkeel.core.internal.Checks;
import io.netty.handler.codec.http.HttpDecoderConfig;

/** The size limits on heads, which are the same for requests and responses in every version. */
public final class HttpLimits {
  public static final int LONGEST_LINE = 16 * 1024;
  public static final int LARGEST_HEADER_BLOCK = 64 * 1024;

  public static final int LARGEST_HEAD = LONGEST_LINE + LARGEST_HEADER_BLOCK;

  /** Each header costs far more memory and time than its few bytes on the wire. */
  public static final int MOST_HEADERS = 1000;

  /**
   * Over HTTP/2, trailers may follow a body of known length unannounced. Up to this length the
   * message waits for its end, so that HTTP/1.1 can get it in chunks if it has any.
   */
  public static final int LONGEST_BODY_HELD_FOR_TRAILERS = 16 * 1024;

  /**
   * Were so many HTTP/2 streams to stall, they would still not use up their connection's window.
   */
  private static final int MOST_STREAMS = 1024;

  private HttpLimits() {}

  public static int checkStreams(int streams) {
    return Checks.between("streams-per-connection", 1, MOST_STREAMS, streams);
  }

  public static void checkHeaderCount(int count) throws Refusal {
    if (count > MOST_HEADERS) {
      throw new Refusal(ProxyError.FIELDS_TOO_LARGE, "the headers are too large or too many");
    }
  }

  /**
   * The configuration for Netty's request decoder. Strictness is set explicitly, because system
   * properties can weaken the defaults.
   */
  public static HttpDecoderConfig decoding() {
    return new HttpDecoderConfig()
        .setMaxInitialLineLength(LONGEST_LINE)
        .setMaxHeaderSize(LARGEST_HEADER_BLOCK)
        .setMaxChunkSize(Integer.MAX_VALUE)
        .setStrictLineParsing(true)
        .setUseRfc9112TransferEncoding(true);
  }
}

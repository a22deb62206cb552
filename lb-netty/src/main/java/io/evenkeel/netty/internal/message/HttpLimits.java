package io.evenkeel.netty.internal.message;

import io.netty.handler.codec.http.HttpDecoderConfig;

/** The size limits on heads, which are the same for requests and responses in every version. */
public final class HttpLimits {
  public static final int LONGEST_LINE = 16 * 1024;
  public static final int LARGEST_FIELD_BLOCK = 64 * 1024;

  private HttpLimits() {}

  /** Strictness is set here because system properties can weaken Netty's defaults. */
  public static HttpDecoderConfig decoding() {
    return new HttpDecoderConfig()
        .setMaxInitialLineLength(LONGEST_LINE)
        .setMaxHeaderSize(LARGEST_FIELD_BLOCK)
        .setMaxChunkSize(Integer.MAX_VALUE)
        .setStrictLineParsing(true)
        .setUseRfc9112TransferEncoding(true);
  }
}

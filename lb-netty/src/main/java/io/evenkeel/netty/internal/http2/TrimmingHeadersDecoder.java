package io.evenkeel.netty.internal.http2;

import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.Http2Headers;

/**
 * Trims each header's value before Netty checks it. HTTP/2 forbids blanks around a value, but
 * gRPC's libraries send and accept them, most often at the end of {@code grpc-message}.
 */
final class TrimmingHeadersDecoder extends DefaultHttp2HeadersDecoder {
  TrimmingHeadersDecoder() {
    super(true, HttpLimits.LARGEST_HEAD);
  }

  @Override
  protected Http2Headers newHeaders() {
    return new TrimmingHeaders(numberOfHeadersGuess());
  }

  private static final class TrimmingHeaders extends DefaultHttp2Headers {
    TrimmingHeaders(int sizeHint) {
      super(true, true, sizeHint);
    }

    @Override
    public Http2Headers add(CharSequence name, CharSequence value) {
      boolean pseudo = PseudoHeaderName.hasPseudoHeaderFormat(name);
      return super.add(name, pseudo ? value : HeaderConversion.trim(value));
    }
  }
}

package io.evenkeel.netty.http.internal.http1;

import io.evenkeel.netty.internal.http.Fields;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseEncoder;

/** Netty's encoder, which copies indexed fields as one block and is the last to need them. */
final class ResponseEncoder extends HttpResponseEncoder {
  @Override
  protected void encodeHeaders(HttpHeaders fields, ByteBuf out) {
    if (!Fields.writeIndexed(fields, out)) {
      super.encodeHeaders(fields, out);
    }
    Fields.recycle(fields);
  }
}

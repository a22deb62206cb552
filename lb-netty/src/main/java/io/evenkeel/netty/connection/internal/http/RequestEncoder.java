package io.evenkeel.netty.connection.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.netty.internal.http.Fields;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestEncoder;

/** Writes the target byte for byte. Netty reads it as Latin-1 but would write it as UTF-8. */
final class RequestEncoder extends HttpRequestEncoder {
  @Override
  protected void encodeInitialLine(ByteBuf out, HttpRequest request) {
    ByteBufUtil.copy(request.method().asciiName(), out);
    out.writeByte(' ');
    out.writeCharSequence(request.uri(), ISO_8859_1);
    out.writeCharSequence(" HTTP/1.1\r\n", US_ASCII);
  }

  @Override
  protected void encodeHeaders(HttpHeaders fields, ByteBuf out) {
    if (!Fields.writeIndexed(fields, out)) {
      super.encodeHeaders(fields, out);
    }
  }
}

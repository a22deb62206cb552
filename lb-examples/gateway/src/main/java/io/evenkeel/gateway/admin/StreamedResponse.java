package io.evenkeel.gateway.admin;

import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpChunkedInput;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.stream.ChunkedNioStream;
import java.nio.channels.Channels;

/** The head of a 200 response, whose body is inflated only as fast as the client reads it. */
final class StreamedResponse extends DefaultHttpResponse {
  private static final int PIECE_BYTES = 32 * 1024;

  private final CompressedText text;

  StreamedResponse(CompressedText text) {
    super(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    this.text = text;
  }

  HttpChunkedInput body() {
    return new HttpChunkedInput(
        new ChunkedNioStream(Channels.newChannel(text.bytes()), PIECE_BYTES));
  }
}

package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Instant;
import java.util.Date;

/**
 * Sends the responses that do not come from an upstream: the proxy's error responses, and the
 * responses of filters.
 */
final class ErrorResponses {
  private ErrorResponses() {}

  /**
   * Writes and releases a whole response, and finishes the stream.
   *
   * @param grpcStatus what a gRPC client gets instead, unless the response is a 200
   */
  static void send(
      ServerStream client,
      FullHttpResponse response,
      Acceptor.Form form,
      int grpcStatus,
      Recorder recorder) {
    if (form == Acceptor.Form.GRPC) {
      GrpcCall.translate(response, grpcStatus);
    }
    int status = response.status().code();
    int length =
        form != Acceptor.Form.EMPTY && Statuses.allowsContent(status)
            ? response.content().readableBytes()
            : 0;
    boolean hasBody = length > 0 && form != Acceptor.Form.HEAD_ONLY;
    frame(response.headers(), length);
    recorder.responded(status);
    recorder.sent(hasBody ? length : 0);

    ByteBuf body = hasBody ? response.content().retain() : Unpooled.EMPTY_BUFFER;
    response.release();
    client.sendHead(
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, response.status(), response.headers()),
        hasBody);
    client.sendContent(new DefaultLastHttpContent(body));
    client.flush();
    client.finish();
  }

  private static void frame(HttpHeaders headers, int length) {
    boolean closes = HopByHop.asksToClose(headers);
    HopByHop.strip(headers);
    if (closes) {
      headers.set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    }
    if (!headers.contains(HttpHeaderNames.DATE)) {
      headers.set(HttpHeaderNames.DATE, DateFormatter.format(Date.from(Instant.now())));
    }
    if (length > 0) {
      headers.setInt(HttpHeaderNames.CONTENT_LENGTH, length);
    } else {
      headers.remove(HttpHeaderNames.CONTENT_LENGTH);
    }
  }
}

package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.internal.http.Grpc;
import io.evenkeel.netty.internal.http.HopByHop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Instant;
import java.util.Date;

/** Sends the responses that no upstream made. */
public final class OwnAnswers {
  private OwnAnswers() {}

  /** Turns away a request for which there is no exchange. */
  public static void refuse(ClientEdge client, HttpMethod method, Refusal refusal) {
    client.distrust();
    send(client, method, refusal.error().response(refusal.detail()));
    client.finished();
  }

  /** The same, for a gRPC call over HTTP/2. */
  public static void refuseCall(ClientEdge client, Refusal refusal) {
    FullHttpResponse response = refusal.error().response(refusal.detail());
    GrpcCall.translate(response, Grpc.statusFor(refusal.error()));
    send(client, HttpMethod.POST, response);
    client.finished();
  }

  /** Writes, flushes and releases a whole response. */
  static void send(ClientEdge client, HttpMethod method, FullHttpResponse response) {
    HttpHeaders fields = response.headers();
    HopByHop.strip(fields);
    if (!fields.contains(HttpHeaderNames.DATE)) {
      fields.set(HttpHeaderNames.DATE, DateFormatter.format(Date.from(Instant.now())));
    }
    int status = response.status().code();
    int length = status == 204 || status == 304 ? 0 : response.content().readableBytes();
    if (length > 0) {
      fields.setInt(HttpHeaderNames.CONTENT_LENGTH, length);
    } else {
      fields.remove(HttpHeaderNames.CONTENT_LENGTH);
    }
    boolean hasBody = length > 0 && !method.equals(HttpMethod.HEAD);
    client.sendHead(
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, response.status(), fields), hasBody);
    ByteBuf body = hasBody ? response.content().retain() : Unpooled.EMPTY_BUFFER;
    response.release();
    client.sendContent(new DefaultLastHttpContent(body));
    client.flush();
  }
}

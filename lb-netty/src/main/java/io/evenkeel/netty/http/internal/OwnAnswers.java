package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.access.internal.AccessListeners;
import io.evenkeel.netty.access.internal.AccessRecord;
import io.evenkeel.netty.access.internal.Recorder;
import io.evenkeel.netty.internal.ClientEnds;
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
  public static void refuse(
      HttpSettings settings, ClientEdge client, HttpMethod method, Refusal refusal) {
    client.distrust();
    turnAway(settings, client, method, refusal, refusal.error().response(refusal.detail()));
  }

  /** The same, for a gRPC call over HTTP/2. */
  public static void refuseCall(HttpSettings settings, ClientEdge client, Refusal refusal) {
    FullHttpResponse response = refusal.error().response(refusal.detail());
    GrpcCall.translate(response, Grpc.statusFor(refusal.error()));
    turnAway(settings, client, HttpMethod.POST, refusal, response);
  }

  private static void turnAway(
      HttpSettings settings,
      ClientEdge client,
      HttpMethod method,
      Refusal refusal,
      FullHttpResponse response) {
    if (settings.unrouted() != null) {
      Recorder recorder =
          new AccessRecord(AccessListeners.HTTP, settings.unrouted())
              .from(ClientEnds.address(client.channel()), null);
      recorder.failed(refusal.error());
      record(recorder, method, response);
      recorder.end();
    }
    send(client, method, response);
    client.finished();
  }

  static void record(Recorder recorder, HttpMethod method, FullHttpResponse response) {
    recorder.responded(response.status().code());
    recorder.sent(method.equals(HttpMethod.HEAD) ? 0 : bodyLength(response));
  }

  private static int bodyLength(FullHttpResponse response) {
    int status = response.status().code();
    return status == 204 || status == 304 ? 0 : response.content().readableBytes();
  }

  /** Writes, flushes and releases a whole response. */
  static void send(ClientEdge client, HttpMethod method, FullHttpResponse response) {
    HttpHeaders fields = response.headers();
    HopByHop.strip(fields);
    if (!fields.contains(HttpHeaderNames.DATE)) {
      fields.set(HttpHeaderNames.DATE, DateFormatter.format(Date.from(Instant.now())));
    }
    int length = bodyLength(response);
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

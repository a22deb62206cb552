package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.access.AccessRecord;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.message.Statuses;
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

  /** The same, for an HTTP/2 head too large to read. A reset follows at once, so no body could. */
  public static void refuseUnread(HttpSettings settings, ClientEdge client) {
    Refusal refusal = new Refusal(ProxyError.FIELDS_TOO_LARGE, "the header block is too large");
    FullHttpResponse response = refusal.error().response(refusal.detail());
    response.content().clear();
    turnAway(settings, client, HttpMethod.GET, refusal, response);
  }

  /** Ends an exchange with a filter's answer, and releases that. */
  static void answer(
      ClientEdge client, FilteredRequest request, boolean grpc, FullHttpResponse response) {
    conclude(client, request, grpc, response, Grpc.statusFor(response.status().code()));
  }

  /** Ends an exchange that failed before its response began. */
  static void fail(
      ClientEdge client, FilteredRequest request, boolean grpc, ProxyError error, String detail) {
    conclude(client, request, grpc, error.response(detail), Grpc.statusFor(error));
  }

  private static void conclude(
      ClientEdge client,
      FilteredRequest request,
      boolean grpc,
      FullHttpResponse response,
      int grpcStatus) {
    if (!request.filterResponse(response)) {
      response.release();
      request.recorder.failed(ProxyError.INTERNAL);
      fail(client, request, grpc, ProxyError.INTERNAL, ""); // the filters run only once
      return;
    }
    if (grpc) {
      GrpcCall.translate(response, grpcStatus);
    }
    record(request.recorder, request.method(), response);
    request.end();
    send(client, request.method(), response);
    client.finished();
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
              .from(ClientAddresses.address(client.channel()), null);
      recorder.failed(refusal.error());
      record(recorder, method, response);
      recorder.end();
    }
    send(client, method, response);
    client.finished();
  }

  private static void record(Recorder recorder, HttpMethod method, FullHttpResponse response) {
    recorder.responded(response.status().code());
    recorder.sent(method.equals(HttpMethod.HEAD) ? 0 : bodyLength(response));
  }

  private static int bodyLength(FullHttpResponse response) {
    return Statuses.allowsContent(response.status().code())
        ? response.content().readableBytes()
        : 0;
  }

  /** Writes, flushes and releases a whole response. */
  private static void send(ClientEdge client, HttpMethod method, FullHttpResponse response) {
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

package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.stream.Cause;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/** What is different about an exchange that is a gRPC call: its deadline, and how it fails. */
final class GrpcCall {
  private final EventLoop loop;
  private final @Nullable Deadline timer;
  private final long deadline;

  private GrpcCall(EventLoop loop, long timeout, Runnable onDeadline) {
    this.loop = loop;
    this.deadline = loop.ticker().nanoTime() + timeout;
    this.timer = timeout < 0 ? null : Deadline.after(loop, timeout, onDeadline);
  }

  /** Returns null unless the request is a gRPC call. */
  static @Nullable GrpcCall of(HttpRequest request, EventLoop loop, ProxyExchange exchange) {
    // The client chose the deadline, so missing it says nothing of the upstream.
    return request.method().equals(HttpMethod.POST) && Grpc.isGrpc(request.headers())
        ? new GrpcCall(
            loop,
            Grpc.timeoutNanos(request.headers()),
            () -> exchange.abandon(Cause.DEADLINE_PASSED))
        : null;
  }

  /**
   * Sets grpc-timeout to the time that is left after the filters, the queue and earlier attempts.
   */
  void passOnDeadline(HttpHeaders headers) {
    if (timer != null) {
      headers.set(Grpc.TIMEOUT, Grpc.formatTimeout(nanosLeft()));
    }
  }

  long nanosLeft() {
    return timer == null ? Long.MAX_VALUE : deadline - loop.ticker().nanoTime();
  }

  boolean hasDeadline() {
    return timer != null;
  }

  void cancelTimer() {
    if (timer != null) {
      timer.cancel();
    }
  }

  /** Turns an error response into the trailers-only response that gRPC clients understand. */
  static void translate(FullHttpResponse response, int grpcStatus) {
    if (response.status().code() != 200) {
      String cause = response.headers().get(ProxyError.PROXY_STATUS, response.status().toString());
      response
          .headers()
          .set(HttpHeaderNames.CONTENT_TYPE, Grpc.CONTENT_TYPE)
          .setInt(Grpc.STATUS, grpcStatus)
          .set(Grpc.MESSAGE, Grpc.message(cause));
      response
          .setStatus(HttpResponseStatus.OK)
          .content()
          .skipBytes(response.content().readableBytes());
    }
  }

  /** The trailers that end a response which has begun, and cannot be completed. */
  static LastHttpContent trailersFor(ProxyError error) {
    LastHttpContent last = new DefaultLastHttpContent(Unpooled.EMPTY_BUFFER);
    last.trailingHeaders()
        .setInt(Grpc.STATUS, Grpc.statusFor(error))
        .set(Grpc.MESSAGE, Grpc.message(error.proxyStatus("")));
    return last;
  }
}

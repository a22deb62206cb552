package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.body.ResponseFilters;
import io.evenkeel.netty.internal.body.ResponseStep;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.message.ReservedHeaders;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.evenkeel.netty.internal.upstream.Attempt;
import io.evenkeel.netty.internal.upstream.Target;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes the response that the retrier chooses through the filters, and on to the client. */
final class ResponseRelay implements Attempt.Receiver {
  /** How far the response has come. AWAITED leads to any other, and a body leads to WHOLE. */
  private enum Response {
    AWAITED,
    BODY,
    /** The trailers hold a gRPC status, so a failure can still be reported in them. */
    GRPC_BODY,
    /** The status allows no body. The upstream's is dropped, and the client can still cancel it. */
    FORBIDDEN_BODY,
    WHOLE,
    TUNNEL
  }

  private final Forwarder forwarder;
  private final ProxyExchange exchange;
  private final ServerStream client;
  private final FilteredRequest request;

  private Response response = Response.AWAITED;
  private @Nullable Tunnel tunnel;

  /** Null unless a filter reads or transforms the response's body. */
  private @Nullable ResponseFilters filters;

  /** Whether the client was told of success, and so the rest of its upload must still arrive. */
  private boolean uploadPromised;

  ResponseRelay(Forwarder forwarder, ProxyExchange exchange, FilteredRequest request) {
    this.forwarder = forwarder;
    this.exchange = exchange;
    this.client = exchange.client;
    this.request = request;
  }

  boolean hasBegun() {
    return response != Response.AWAITED;
  }

  boolean isWhole() {
    return response == Response.WHOLE;
  }

  /** Null unless the response was a 101. */
  @Nullable Tunnel tunnel() {
    return tunnel;
  }

  @Override
  public void onUpstreamWritable() {
    if (isWhole()) {
      continueUpload();
    } else {
      forwarder.backpressure.apply();
    }
  }

  @Override
  public void onInterim(Attempt attempt, HttpResponse head) {
    forwarder.retrier.commit(attempt);
    discardBody();
    if (forwarder.expectation == null || forwarder.expectation.isNews(head)) {
      Statuses.dropFalseFraming(head);
      ReservedHeaders.removeProxyChallenge(head.headers());
      client.sendInterim(head);
    }
  }

  private void discardBody() {
    exchange.body.discard();
    exchange.chargeMemory();
  }

  @Override
  public void onResponseHead(Attempt attempt, HttpResponse head, boolean hasBody) {
    int status = head.status().code();

    if (status == 101) {
      forwarder.retrier.commit(attempt);
    } else {
      attempt.judge(isGrpcResponse(head) ? Grpc.asHttpStatus(head.headers()) : status);
      if (!forwarder.retrier.accept(attempt, status)) {
        return;
      }
      if (forwarder.rules.retriesStatus(status)
          && request.chain.hasFallback()
          && exchange.mayResend()) {
        forwarder.stop(Cause.RESPONSE_DISCARDED);
        exchange.onPoolFailed(ProxyError.NO_UPSTREAM);
        return;
      }
    }
    if (forwarder.expectation != null) {
      forwarder.expectation.cancel();
    }
    discardBody();
    Statuses.dropFalseFraming(head);
    ReservedHeaders.removeProxyChallenge(head.headers());
    List<ResponseStep> steps = request.chain.responseSteps();
    try {
      if (!steps.isEmpty()) {
        filters =
            ResponseFilters.start(steps, request.head, head, hasBody, client, request.routeName());
      }
    } catch (Refusal failed) {
      discardResponse(failed);
      return;
    }
    if (status == 101) {
      request.recorder().responded(status);
      openTunnel(attempt, head);
    } else if (filters == null || !filters.holdsHead()) {
      sendHead(head, hasBody || filters != null);
    }
  }

  private void discardResponse(Refusal reason) {
    forwarder.stop(Cause.RESPONSE_DISCARDED);
    exchange.fail(reason.error(), reason.detail());
  }

  private void sendHead(HttpResponse head, boolean hasBody) {
    int status = head.status().code();
    boolean grpcResponse = isGrpcResponse(head);
    request.recorder().responded(status);
    uploadPromised = status < 300 && forwarder.grpc == null && !client.isBodyWithheld();
    if (hasBody && !Statuses.allowsContent(status)) {
      response = Response.FORBIDDEN_BODY;
      HttpUtil.setContentLength(head, 0);
    } else if (grpcResponse && hasBody && !HttpUtil.isContentLengthSet(head)) {
      response = Response.GRPC_BODY;
    } else {
      response = Response.BODY;
    }
    // Without a deadline, only HTTP/2 can tell a quiet stream from a dead upstream.
    if (grpcResponse && forwarder.target.use() == Target.Use.HTTP_2) {
      forwarder.backpressure.allowSilence();
    }
    client.sendHead(head, hasBody);
  }

  @Override
  public void onResponseContent(Attempt attempt, HttpContent content) {
    if (filters == null) {
      sendContent(attempt, content);
      return;
    }
    HttpContent filtered;
    try {
      filtered = filters.apply(content);
    } catch (Refusal failed) {
      discardResponse(failed);
      return;
    }
    exchange.chargeMemory();
    if (filtered != null) {
      if (response == Response.AWAITED) {
        sendHead(filters.head(), true);
      }
      sendContent(attempt, filtered);
    }
  }

  private boolean isGrpcResponse(HttpResponse head) {
    return forwarder.grpc != null && head.status().code() == 200 && Grpc.isGrpc(head.headers());
  }

  /** What the filters hold of the response. */
  long footprint() {
    return filters == null ? 0 : filters.footprint();
  }

  private void sendContent(Attempt attempt, HttpContent content) {
    if (response == Response.FORBIDDEN_BODY) {
      content.release();
      if (content instanceof LastHttpContent) {
        endResponse(LastHttpContent.EMPTY_LAST_CONTENT);
      }
      return;
    }
    request.recorder().sent(content.content().readableBytes());
    if (content instanceof LastHttpContent last) {
      ReservedHeaders.removeFromTrailers(last.trailingHeaders());
      if (response == Response.GRPC_BODY) {
        attempt.judge(Grpc.asHttpStatus(last.trailingHeaders()));
      }
      endResponse(last);
    } else {
      client.sendContent(content);
    }
  }

  @Override
  public void onResponseReadComplete() {
    client.flush();
    onClientWritable();
  }

  void onClientWritable() {
    exchange.onProgress();
    forwarder.backpressure.apply();
  }

  /** The lease ends before the client can see the last byte, and so before its next request. */
  private void endResponse(LastHttpContent last) {
    response = Response.WHOLE;
    boolean uploading = keepUploading();
    request.chain.beforeLastByte();
    client.sendContent(last);
    client.flush();
    if (uploading) {
      forwarder.backpressure.apply();
    } else {
      exchange.finish();
    }
  }

  private void continueUpload() {
    if (!forwarder.isSent()) {
      return;
    }
    if (keepUploading()) {
      forwarder.backpressure.apply();
    } else {
      exchange.finish();
    }
  }

  /** After the response, ends the attempt unless the upstream is still owed part of the upload. */
  private boolean keepUploading() {
    ClientStream upstream = requireNonNull(requireNonNull(forwarder.retrier.oldestSent()).stream());
    boolean delivered = exchange.body.hasEnded() && upstream.isWritable();
    if (!delivered && uploadPromised && upstream.takesRestOfRequest()) {
      return true;
    }
    forwarder.retrier.end(delivered ? Cause.COMPLETED : Cause.CANCELLED);
    return false;
  }

  private void openTunnel(Attempt attempt, HttpResponse head) {
    response = Response.TUNNEL;
    forwarder.cancelTimers();
    head.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE);
    client.sendInterim(head);
    tunnel =
        new Tunnel(
            client,
            forwarder.timeouts.tunnelNanos(),
            forwarder.clients,
            request.recorder(),
            this::onTunnelEnd);
    tunnel.open(attempt);
  }

  private void onTunnelEnd(Cause cause) {
    request.recorder().failed(forwarder.retrier.end(cause));
    exchange.onEnd(cause);
  }

  /** Ends a response that has begun, in a way that the client cannot take for success. */
  void breakOff(ProxyError error) {
    switch (response) {
      case WHOLE -> exchange.finish();
      case TUNNEL -> requireNonNull(tunnel).abort();
      case GRPC_BODY -> {
        forwarder.stop(Cause.CANCELLED);
        request.chain.beforeLastByte();
        client.sendContent(GrpcCall.trailersFor(error));
        client.flush();
        exchange.finish();
      }
      case AWAITED, BODY, FORBIDDEN_BODY -> {
        exchange.onEnd(Cause.CANCELLED);
        client.reset();
      }
    }
  }

  void releaseFilters() {
    if (filters != null) {
      filters.close();
    }
  }
}

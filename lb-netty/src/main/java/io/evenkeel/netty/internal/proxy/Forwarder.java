package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.netty.internal.body.ResponseFilters;
import io.evenkeel.netty.internal.body.ResponseStep;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.dial.Caller;
import io.evenkeel.netty.internal.memory.ReplayBuffer;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.message.ReservedHeaders;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.evenkeel.netty.internal.upstream.Attempt;
import io.evenkeel.netty.internal.upstream.BackendSettings;
import io.evenkeel.netty.internal.upstream.Retrier;
import io.evenkeel.netty.internal.upstream.RetryRules;
import io.evenkeel.netty.internal.upstream.Target;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends a request on each attempt that the retrier starts, and passes the response that it chooses
 * to the client. Whatever fails is left to the exchange to answer.
 */
final class Forwarder implements Retrier.Owner, Attempt.Receiver {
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

  private final ProxyExchange exchange;
  private final ServerStream client;
  private final FilteredRequest request;
  private final ReplayBuffer body;
  private final @Nullable GrpcCall grpc;
  private final Retrier retrier;
  private final Backpressure backpressure;
  private final @Nullable TotalDeadline deadline;
  private final Timeouts timeouts;
  private final OpenClients clients;
  private final Target target;
  private final RetryRules rules;

  /** Null unless the client waits for 100 Continue. */
  private final @Nullable Expectation expectation;

  /** Null unless the first attempt waits for {@link RequestFraming}. */
  private @Nullable Deadline framingTimer;

  private Response response = Response.AWAITED;
  private @Nullable Tunnel tunnel;

  /** Null unless a filter reads or transforms the response's body. */
  private @Nullable ResponseFilters filters;

  /** Whether the client was told of success, and so the rest of its upload must still arrive. */
  private boolean uploadPromised;

  Forwarder(
      ProxyExchange exchange,
      ServerStream client,
      FilteredRequest request,
      ReplayBuffer body,
      @Nullable GrpcCall grpc,
      Timeouts timeouts,
      OpenClients clients) {
    this.exchange = exchange;
    this.client = client;
    this.request = request;
    this.body = body;
    this.grpc = grpc;
    this.timeouts = timeouts;
    this.clients = clients;

    Destination route = request.destination();
    target =
        Target.ofRequest(
            request.backend(),
            request.head,
            client.channel(),
            request.user(),
            client.ledger().budget());
    BackendSettings settings = target.settings();
    rules = route.retry() != null ? route.retry() : settings.retry();

    retrier = new Retrier(target, rules, request.leaseRequest(), request.recorder(), this);
    backpressure =
        new Backpressure(
            client,
            body,
            retrier,
            route.idleNanosOr(timeouts.idleNanos()),
            route.responseNanos() > 0 ? route.responseNanos() : settings.responseNanos());
    expectation = client.isBodyWithheld() ? new Expectation(client, backpressure) : null;
    if (grpc != null && grpc.hasDeadline()) {
      backpressure.allowSilence();
    }
    deadline =
        rules.deadline().isZero()
            ? null
            : new TotalDeadline(exchange, retrier, backpressure, target.loop(), rules.deadline());
  }

  void start() {

    if (!RequestFraming.isNeeded(request.head, target)) {
      retrier.start();
    } else if (expectation == null && RequestFraming.isUndecided(request.head, body)) {
      framingTimer =
          Deadline.after(
              target.loop(), RequestFraming.patienceNanos(request.head), this::frameAndStart);
    } else {
      frameAndStart();
    }
  }

  private void frameAndStart() {
    if (framingTimer != null) {
      framingTimer.cancel();
      framingTimer = null;
    }
    RequestFraming.decide(request.head, body);
    retrier.start();
  }

  @Nullable Lease lease() {
    return retrier.lease();
  }

  /** Whether an upstream has the request. Otherwise the queue or the dialer runs the timeout. */
  boolean isSent() {
    return retrier.oldestSent() != null;
  }

  boolean hasResponded() {
    return response != Response.AWAITED;
  }

  // The request.

  @Override
  public Caller caller() {
    return Caller.of(client.channel());
  }

  @Override
  public boolean canReplay() {
    return body.canReplay();
  }

  @Override
  public boolean isIdempotent() {
    return request.isIdempotent();
  }

  @Override
  public boolean isUpgrade() {
    return request.head.headers().contains(HttpHeaderNames.UPGRADE);
  }

  @Override
  public boolean isUploading() {
    return !body.hasEnded();
  }

  @Override
  public long nanosLeft() {
    return Math.min(
        grpc == null ? Long.MAX_VALUE : grpc.nanosLeft(),
        deadline == null ? Long.MAX_VALUE : deadline.nanosLeft());
  }

  @Override
  public void onConnected(Attempt attempt) {
    if (grpc != null) {
      grpc.passOnDeadline(request.head.headers());
    }
    HttpRequest head;
    try {
      head = AttemptRequest.headFor(request, attempt);
    } catch (Refusal failed) {
      exchange.fail(failed.error(), failed.detail());
      return;
    }
    request.screenTrailers(body.trailers()); // a hook may have claimed more names
    ClientStream upstream = attempt.send(head, this);
    // An HTTP/2 upstream can vouch for not having processed a request, whatever its method.
    HttpContent soFar = body.replay(target.use() == Target.Use.HTTP_2 || isIdempotent());
    if (soFar != null) {
      upstream.sendContent(soFar);
    }
    exchange.chargeMemory();
    commitUnlessReplayable();
    if (expectation != null) {
      expectation.onSent(head);
    }
    // Delay the flush while the exchange starts: head and body then go in one write.
    if (!exchange.isStarting()) {
      flushRequest();
    }
  }

  void onRequestContent(HttpContent content) {

    Attempt oldest = retrier.oldestSent();
    body.add(content, oldest != null);
    if (oldest == null) {
      content.release();
      Backpressure.pauseIfFull(client, body);
      if (framingTimer != null && !RequestFraming.isUndecided(request.head, body)) {
        frameAndStart();
      }
      return;
    }
    commitUnlessReplayable();
    List<Attempt> attempts = retrier.attempts();
    for (int index = 0; index < attempts.size(); index++) {
      ClientStream upstream = attempts.get(index).stream();
      if (upstream != null && attempts.get(index) != oldest) {
        upstream.sendContent(content.retainedDuplicate());
      }
    }
    requireNonNull(oldest.stream()).sendContent(content);
    exchange.onProgress();
    if (body.hasEnded()) {
      flushRequest();
    }
  }

  void onRequestReadComplete() {
    if (!body.hasEnded()) {
      flushRequest();
    }
  }

  private void flushRequest() {
    List<Attempt> attempts = retrier.attempts();
    for (int index = 0; index < attempts.size(); index++) {
      ClientStream upstream = attempts.get(index).stream();
      if (upstream != null) {
        upstream.flush();
      }
    }
    onUpstreamWritable();
  }

  @Override
  public void onUpstreamWritable() {
    if (response == Response.WHOLE) {
      continueUpload();
    } else {
      backpressure.apply();
    }
  }

  /**
   * Finds the progress that raises no event here: a tunnel's, or that of a peer that reads slowly.
   */
  long nanosSinceProgress() {
    if (tunnel != null) {
      return tunnel.nanosSinceProgress();
    }
    long silence = client.nanosSinceProgress();
    for (Attempt attempt : retrier.attempts()) {
      ClientStream upstream = attempt.stream();
      silence = upstream == null ? silence : Math.min(silence, upstream.nanosSinceProgress());
    }
    return silence;
  }

  /** Drops a body that is kept only for another attempt, if the budget is short. */
  void trim() {
    if (isSent()) {
      body.trim();
      commitUnlessReplayable();
    }
  }

  /** Without the buffer, a second attempt could only keep up by slowing the first. */
  private void commitUnlessReplayable() {
    if (!body.canReplay()) {
      retrier.commit(requireNonNull(retrier.oldestSent()));
    }
  }

  // The response.

  @Override
  public void onInterim(Attempt attempt, HttpResponse head) {
    retrier.commit(attempt);
    discardBody();
    if (expectation == null || expectation.isNews(head)) {
      Statuses.dropFalseFraming(head);
      ReservedHeaders.removeProxyChallenge(head.headers());
      client.sendInterim(head);
    }
  }

  private void discardBody() {
    body.discard();
    exchange.chargeMemory();
  }

  @Override
  public void onResponseHead(Attempt attempt, HttpResponse head, boolean hasBody) {
    int status = head.status().code();

    if (status == 101) {
      retrier.commit(attempt);
    } else {
      attempt.judge(isGrpcResponse(head) ? Grpc.asHttpStatus(head.headers()) : status);
      if (!retrier.accept(attempt, status)) {
        return;
      }
      if (rules.retriesStatus(status) && request.chain.hasFallback() && exchange.mayResend()) {
        stop(Cause.RESPONSE_DISCARDED);
        exchange.onPoolFailed(ProxyError.NO_UPSTREAM);
        return;
      }
    }
    if (expectation != null) {
      expectation.cancel();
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
    stop(Cause.RESPONSE_DISCARDED);
    exchange.fail(reason.error(), reason.detail());
  }

  private void sendHead(HttpResponse head, boolean hasBody) {
    int status = head.status().code();
    boolean grpcResponse = isGrpcResponse(head);
    request.recorder().responded(status);
    uploadPromised = status < 300 && grpc == null && !client.isBodyWithheld();
    if (hasBody && !Statuses.allowsContent(status)) {
      response = Response.FORBIDDEN_BODY;
      HttpUtil.setContentLength(head, 0);
    } else if (grpcResponse && hasBody && !HttpUtil.isContentLengthSet(head)) {
      response = Response.GRPC_BODY;
    } else {
      response = Response.BODY;
    }
    // Without a deadline, only HTTP/2 can tell a quiet stream from a dead upstream.
    if (grpcResponse && target.use() == Target.Use.HTTP_2) {
      backpressure.allowSilence();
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
    return grpc != null && head.status().code() == 200 && Grpc.isGrpc(head.headers());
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
    backpressure.apply();
  }

  /** The lease ends before the client can see the last byte, and so before its next request. */
  private void endResponse(LastHttpContent last) {
    response = Response.WHOLE;
    boolean uploading = keepUploading();
    request.chain.beforeLastByte();
    client.sendContent(last);
    client.flush();
    if (uploading) {
      backpressure.apply();
    } else {
      exchange.finish();
    }
  }

  private void continueUpload() {
    if (!isSent()) {
      return;
    }
    if (keepUploading()) {
      backpressure.apply();
    } else {
      exchange.finish();
    }
  }

  /** After the response, ends the attempt unless the upstream is still owed part of the upload. */
  private boolean keepUploading() {
    ClientStream upstream = requireNonNull(requireNonNull(retrier.oldestSent()).stream());
    boolean delivered = body.hasEnded() && upstream.isWritable();
    if (!delivered && uploadPromised && upstream.takesRestOfRequest()) {
      return true;
    }
    retrier.end(delivered ? Cause.COMPLETED : Cause.CANCELLED);
    return false;
  }

  private void openTunnel(Attempt attempt, HttpResponse head) {
    response = Response.TUNNEL;
    cancelTimers();
    head.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE);
    client.sendInterim(head);
    tunnel =
        new Tunnel(client, timeouts.tunnelNanos(), clients, request.recorder(), this::onTunnelEnd);
    tunnel.open(attempt);
  }

  private void onTunnelEnd(Cause cause) {
    request.recorder().failed(retrier.end(cause));
    exchange.onEnd(cause);
  }

  // Failures.

  @Override
  public void onFailed(ProxyError error) {
    if (response == Response.WHOLE) {
      exchange.finish(); // the client has its response, and the upstream wants no more
    } else {
      exchange.onPoolFailed(error);
    }
  }

  /** Ends a response that has begun, in a way that the client cannot take for success. */
  void breakOff(ProxyError error) {
    switch (response) {
      case WHOLE -> exchange.finish();
      case TUNNEL -> requireNonNull(tunnel).abort();
      case GRPC_BODY -> {
        stop(Cause.CANCELLED);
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

  /** Ends every attempt, and returns the error that the cause amounts to, if it is one. */
  @Nullable ProxyError stop(Cause cause) {
    cancelTimers();
    if (filters != null) {
      filters.close();
    }
    if (response == Response.WHOLE && body.hasEnded() && cause == Cause.CANCELLED) {
      retrier.end(Cause.COMPLETED); // a client that leaves now has done its part
    }
    return retrier.end(cause);
  }

  private void cancelTimers() {
    if (framingTimer != null) {
      framingTimer.cancel();
    }
    if (expectation != null) {
      expectation.cancel();
    }
    if (deadline != null) {
      deadline.cancel();
    }
  }
}

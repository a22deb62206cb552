package io.evenkeel.netty.http.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.access.internal.Recorder;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.connection.internal.BackendSettings;
import io.evenkeel.netty.connection.internal.Connection;
import io.evenkeel.netty.connection.internal.Placement;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.ProxyError;
import io.evenkeel.netty.internal.http.Grpc;
import io.evenkeel.netty.internal.http.Http2Fields;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request and its response. It owns the placement with its lease, the upstream edge, the held
 * body and the timers, and gives them all up in one place, {@link #exit}.
 */
public final class ProxyExchange implements Placement.Owner, UpstreamEdge.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(ProxyExchange.class);

  private enum State {
    FILTERING,
    /** Waiting for a lease or a connection, each of which has a timeout of its own. */
    PLACING,
    AWAITING_RESPONSE,
    RESPONDING,
    /** The upstream accepted the request before it had all of it, and is getting the rest. */
    FINISHING_UPLOAD,
    DONE
  }

  private final HttpSettings settings;
  private final ClientEdge client;
  private final FilteredRequest request;
  private final Upload upload;
  private final @Nullable GrpcCall grpc;

  private State state = State.FILTERING;
  private @Nullable Placement placement;
  private @Nullable RetryPolicy retry;
  private @Nullable Future<?> deadline;
  private @Nullable Pace pace;
  private @Nullable UpstreamEdge upstream;
  private boolean starting;
  private boolean tunnelling;
  private boolean connectionMayBeStale;
  private boolean accepted;
  private boolean endsInGrpcStatus;

  /** What the response said of the upstream; nothing, until there is one. */
  private Outcome verdict = Outcome.CANCELLED;

  /** The head has been checked, and is without its hop-by-hop fields. */
  public ProxyExchange(
      HttpSettings settings, ClientEdge client, HttpRequest head, LeaseRequest attributes) {
    this.settings = settings;
    this.client = client;
    this.request = new FilteredRequest(settings, client, this, head, attributes);
    this.upload = new Upload(head);
    this.grpc = GrpcCall.of(head, client.channel().eventLoop(), this);
  }

  public void start() {
    starting = true;
    request.proceed();
    starting = false;
  }

  // From the filters.

  void forward() {
    long length =
        request.bodyLimit == Long.MAX_VALUE ? 0 : HttpUtil.getContentLength(request.head, 0L);
    if (Math.max(length, upload.size()) > request.bodyLimit) {
      refuse(new Refusal(ProxyError.BODY_TOO_LARGE, "the body is too large"));
      return;
    }
    state = State.PLACING;
    client.timer().clear();
    Destination route = request.destination;
    placement =
        new Placement(
            requireNonNull(request.backend),
            client.channel(),
            request.wanted,
            false,
            request.recorder,
            this);
    BackendSettings usual = placement.settings();
    pace =
        new Pace(
            client,
            upload,
            route.idleNanos() > 0 ? route.idleNanos() : settings.idleNanos(),
            route.responseNanos() > 0 ? route.responseNanos() : usual.responseNanos());
    upload.holdForRetry(usual.dialer().speaksHttp2());
    if (usual.dialer().speaksHttp2()) {
      placement.setHeadSize(Http2Fields.sizeOf(request.head));
    }
    retry = route.retry() != null ? route.retry() : usual.retry();
    if (!retry.deadline().isZero()) {
      afterHalfTheDeadline(this::atHalfTime);
    }
    placement.start(retry);
  }

  void answer(FullHttpResponse response) {
    exit(Outcome.CANCELLED);
    sendOwn(response, Grpc.statusFor(response.status().code()));
  }

  @Nullable Lease lease() {
    return placement == null ? null : placement.lease();
  }

  // From the client.

  public void onRequestContent(HttpContent content) {
    request.recorder.received(content.content().readableBytes());
    if (state == State.DONE) {
      content.release();
    } else if (upload.size() + content.content().readableBytes() > request.bodyLimit) {
      content.release();
      refuse(new Refusal(ProxyError.BODY_TOO_LARGE, "the body is too large"));
    } else {
      upload.add(content, upstream);
      if (upload.hasEnded()) {
        flushRequest();
      }
    }
  }

  /** No more of the request is at hand, so what was passed on should be flushed. */
  public void onRequestReadComplete() {
    if (!upload.hasEnded()) {
      flushRequest();
    }
  }

  public void onClientWritable() {
    if (upstream != null) {
      requireNonNull(pace).followClient(upstream);
    }
  }

  /** The client has gone, or is being sent away. The edge needs no further word. */
  public void cancel() {
    if (state == State.FINISHING_UPLOAD && upload.hasEnded()) {
      releaseUpstream();
    }
    exit(verdict.isFault() ? verdict : Outcome.CANCELLED);
    request.recorder.failed(Recorder.CANCELLED);
    request.end();
  }

  /** The request has turned out to be unacceptable. */
  public void refuse(Refusal refusal) {
    if (refusal.error() != ProxyError.NO_ROUTE) {
      client.distrust();
    }
    fail(Outcome.CANCELLED, refusal.error(), refusal.detail());
  }

  public void timedOut() {
    UpstreamEdge edge = upstream;
    if (edge == null) {
      failed(ProxyError.FILTER_TIMEOUT);
    } else if (!requireNonNull(pace).extendIfMoving(edge)) {
      if (pace.isClientTheSlowSide(edge)) {
        refuse(new Refusal(ProxyError.REQUEST_TIMEOUT, "the request stalled"));
      } else {

        if (!(requireNonNull(retry).retriesTimeout() && retryOnBudget(Outcome.TIMEOUT))) {
          fail(Outcome.TIMEOUT, ProxyError.RESPONSE_TIMEOUT, "");
        }
      }
    }
  }

  /** The client chose the deadline, so missing it says nothing of the upstream. */
  void deadlinePassed() {
    failed(ProxyError.DEADLINE_PASSED);
  }

  private void afterHalfTheDeadline(Runnable step) {
    deadline =
        client
            .channel()
            .eventLoop()
            .schedule(step, requireNonNull(retry).deadline().toNanos() / 2, NANOSECONDS);
  }

  /**
   * A request that left the queue any later would only waste an upstream's time, and get it blamed.
   */
  private void atHalfTime() {
    if (lease() == null && state == State.PLACING) {
      failed(ProxyError.OVERLOAD);
      return;
    }
    UpstreamEdge asked = upload.isOwed() ? null : upstream;
    afterHalfTheDeadline(
        () -> {
          boolean silent = asked != null && asked == upstream && state == State.AWAITING_RESPONSE;
          fail(silent ? Outcome.TIMEOUT : Outcome.CANCELLED, ProxyError.DEADLINE_PASSED, "");
        });
  }

  // From the placement.

  @Override
  public void evicted() {
    if (tunnelling) {
      request.recorder.failed(ProxyError.EVICTED);
      client.abort();
    } else {
      failed(ProxyError.EVICTED);
    }
  }

  @Override
  public void connected(Connection connection) {
    state = State.AWAITING_RESPONSE;
    request.recorder.connected();
    connectionMayBeStale = connection.mayBeStale();
    if (grpc != null) {
      grpc.passOnDeadline(request.headers());
    }
    UpstreamEdge edge = UpstreamEdge.on(connection);
    upstream = edge;
    edge.sendHead(request.head, this);
    upload.catchUp(edge);
    // Inside start() the edge is about to say more, and one write can take head and body.
    if (!starting) {
      flushRequest();
    }
  }

  @Override
  public void failed(ProxyError error) {
    fail(Outcome.CANCELLED, error, "");
  }

  // From the upstream.

  @Override
  public void onInterim(HttpResponse head) {
    upload.forget();
    if (head.status().code() == 100) {
      upload.invite();
    }
    client.sendInterim(head);
  }

  @Override
  public void onHead(HttpResponse head, boolean hasBody) {
    int status = head.status().code();
    boolean grpcAnswer = grpc != null && status == 200 && Grpc.isGrpc(head.headers());
    verdict = judge(grpcAnswer ? Grpc.asHttpStatus(head.headers()) : status);
    if (requireNonNull(retry).retriesStatus(status) && retryOnBudget(verdict)) {
      return;
    }
    if (verdict == Outcome.SUCCESS) {
      requireNonNull(placement).responded();
    }
    if (!request.filterResponse(head)) {
      fail(verdict, ProxyError.INTERNAL, "");
      return;
    }
    state = State.RESPONDING;
    endsInGrpcStatus = grpcAnswer && hasBody && !HttpUtil.isContentLengthSet(head);
    accepted = status < 300 && grpc == null && !upload.isWithheld();
    upload.forget();
    request.recorder.responded(head.status().code());
    client.sendHead(head, hasBody);
  }

  @Override
  public void onContent(HttpContent content) {
    request.recorder.sent(content.content().readableBytes());
    if (!(content instanceof LastHttpContent last)) {
      client.sendContent(content);
      return;
    }
    if (endsInGrpcStatus) {
      verdict = judge(Grpc.asHttpStatus(last.trailingHeaders()));
    }
    // The lease ends before the client can see the response, and so before its next request.
    requireNonNull(placement).finish(verdict);
    request.end();
    state = State.FINISHING_UPLOAD;
    client.sendContent(last);
    client.flush();
    continueUpload();
  }

  @Override
  public void onUpgrade(HttpResponse head) {
    Placement tunnelLease = requireNonNull(placement);

    if (!request.filterResponse(head)) {
      failed(ProxyError.INTERNAL);
      return;
    }

    head.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE);
    tunnelLease.beginRelay();
    tunnelling = true;
    UpstreamEdge edge = requireNonNull(upstream);
    upstream = null;
    placement = null;
    exit(Outcome.SUCCESS);
    request.recorder.responded(head.status().code());
    client.tunnel(
        head,
        edge,
        request.recorder,
        outcome -> {
          tunnelLease.finish(outcome);
          request.end();
        });
  }

  @Override
  public void onReadComplete() {
    client.flush();
    onClientWritable();
  }

  @Override
  public void onWritable() {
    followUpstream();
  }

  @Override
  public void onFailure(ProxyError error) {
    boolean unprocessed = error == ProxyError.NOT_PROCESSED;
    boolean lost = error == ProxyError.CONNECTION_LOST;
    boolean stale = lost && connectionMayBeStale;
    boolean blameless =
        stale
            || unprocessed
            || error == ProxyError.STREAM_CANCELLED
            || requireNonNull(placement).isAlone()
            || requireNonNull(upstream).isFailureKnown();
    Outcome outcome = blameless ? Outcome.CANCELLED : Outcome.FAILURE;
    if (!(unprocessed ? upload.isHeld() : lost && upload.isHeld() && upload.isIdempotent())) {
      fail(outcome, error, "");
      return;
    }
    leaveUpstream();
    if (unprocessed) {
      requireNonNull(placement).retryAnywhere();
    } else if (stale) {
      requireNonNull(placement).retryStale();
    } else {
      requireNonNull(placement).retryElsewhere(outcome, error);
    }
  }

  private boolean retryOnBudget(Outcome outcome) {
    return upload.isHeld()
        && upload.isIdempotent()
        && requireNonNull(placement).retryOnBudget(outcome, this::leaveUpstream);
  }

  private void leaveUpstream() {
    dropUpstream();
    state = State.PLACING;
    verdict = Outcome.CANCELLED;
    client.timer().clear();
  }

  private Outcome judge(int status) {
    return requireNonNull(placement).settings().outcomeOf(status);
  }

  // Flow.

  private void flushRequest() {
    if (upstream != null) {
      upstream.flush();
    }
    followUpstream();
  }

  private void followUpstream() {
    if (state == State.FINISHING_UPLOAD) {
      continueUpload();
    } else if (upstream != null) {
      requireNonNull(pace).followUpstream(upstream);
    } else if (state != State.DONE) {
      client.setReading(upload.hasEnded() || !upload.isFull());
    }
  }

  /** After the response: a client told of success must not have its upload cut behind its back. */
  private void continueUpload() {
    UpstreamEdge edge = upstream;
    if (edge == null) {
      return;
    }
    if (upload.hasEnded() && edge.isWritable()) {
      releaseUpstream();
    } else if (accepted && edge.staysOpen()) {
      requireNonNull(pace).followUpstream(edge);
      return;
    }
    exit(verdict);
    client.finished();
  }

  // Endings.

  private void fail(Outcome outcome, ProxyError error, String detail) {
    State was = state;
    if (was == State.DONE) {
      return;
    }
    LOG.debug("Route {}: {} while {}", request.destination.name(), error, was);
    request.recorder.failed(error);
    exit(outcome);
    if (was != State.RESPONDING && was != State.FINISHING_UPLOAD) {
      sendOwn(error.response(detail), Grpc.statusFor(error));
      return;
    }
    request.end();
    if (was == State.FINISHING_UPLOAD) {
      client.finished();
    } else if (endsInGrpcStatus) {
      client.sendContent(GrpcCall.trailers(error));
      client.flush();
      client.finished();
    } else {
      client.cut();
    }
  }

  private void sendOwn(FullHttpResponse response, int grpcStatus) {
    if (!request.filterResponse(response)) {
      response.release();
      request.recorder.failed(ProxyError.INTERNAL);
      sendOwn(ProxyError.INTERNAL.response(""), Grpc.statusFor(ProxyError.INTERNAL));
      return;
    }
    if (grpc != null) {
      GrpcCall.translate(response, grpcStatus);
    }
    OwnAnswers.record(request.recorder, request.method(), response);
    request.end();
    OwnAnswers.send(client, request.method(), response);
    client.finished();
  }

  private void exit(Outcome outcome) {
    state = State.DONE;
    request.stop();
    upload.forget();
    dropUpstream();
    if (placement != null) {
      placement.finish(outcome);
    }
    if (grpc != null) {
      grpc.end();
    }
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  private void releaseUpstream() {
    UpstreamEdge edge = upstream;
    if (edge != null) {
      upstream = null;
      edge.release();
    }
  }

  private void dropUpstream() {
    UpstreamEdge edge = upstream;
    if (edge != null) {
      upstream = null;
      edge.abort();
    }
  }
}

package io.evenkeel.netty.http.internal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.upstream.BackendSettings;
import io.evenkeel.netty.internal.upstream.Connection;
import io.evenkeel.netty.internal.upstream.Placement;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.internal.upstream.RetryRules;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request and its response, in the order in which they flow. It owns the attempts with their
 * lease and connection, the held body and the timers, and gives them all up in {@link #exit}.
 */
public final class ProxyExchange implements Placement.Owner, UpstreamEdge.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(ProxyExchange.class);

  private enum State {
    FILTERING,
    /** Waiting for a lease, a connection or the response's head, perhaps not for the first time. */
    ASKING,
    RESPONDING,
    /** The upstream accepted the request before it had all of it, and is getting the rest. */
    FINISHING_UPLOAD,
    /** Done, but the lease lives on in a tunnel. */
    TUNNELLING,
    DONE
  }

  private final ClientEdge client;
  private final FilteredRequest request;
  private final Upload upload;
  private final Attempts attempts;
  private final Pace pace;
  private final @Nullable GrpcCall grpc;

  private State state = State.FILTERING;
  private @Nullable TotalDeadline deadline;
  private boolean starting;
  private boolean accepted;
  private boolean endsInGrpcStatus;
  private boolean dropsContent;

  /** What the response said of the upstream; nothing, until there is one. */
  private Outcome verdict = Outcome.CANCELLED;

  /** The head has been checked, and is without its hop-by-hop fields. */
  public ProxyExchange(
      HttpSettings settings, ClientEdge client, HttpRequest head, LeaseRequest attributes) {
    this.client = client;
    this.request = new FilteredRequest(settings, client, this, head, attributes);
    this.upload = new Upload(head);
    this.attempts = new Attempts(client, upload);
    this.pace = new Pace(client, upload);
    this.grpc = GrpcCall.of(head, client.channel().eventLoop(), this);
  }

  // The request: through the filters to a placement, and from there to an upstream.

  public void start() {
    starting = true;
    request.proceed();
    starting = false;
  }

  void forward(PoolBackend backend, HttpSettings settings) {
    if (!request.allowsBodyOf(upload.size())) {
      refuseLargeBody();
      return;
    }
    state = State.ASKING;
    client.timer().clear();
    Destination route = request.destination;
    Placement placement =
        new Placement(backend, client.channel(), request.wanted, false, request.recorder, this);
    BackendSettings usual = placement.settings();
    pace.setTimeouts(
        route.idleNanos() > 0 ? route.idleNanos() : settings.idleNanos(),
        route.responseNanos() > 0 ? route.responseNanos() : usual.responseNanos());
    RetryRules retry = route.retry() != null ? route.retry() : usual.retry();
    if (!retry.deadline().isZero()) {
      EventLoop loop = client.channel().eventLoop();
      deadline = new TotalDeadline(this, attempts, upload, loop, retry.deadline());
    }
    attempts.start(placement, retry, request.head);
  }

  @Override
  public void connected(Connection connection) {
    request.recorder.connected();
    if (grpc != null) {
      grpc.passOnDeadline(request.headers());
    }
    attempts.send(connection, request.head, this);
    // Inside start() the edge is about to say more, and one write can take head and body.
    if (!starting) {
      flushRequest();
    }
  }

  public void onRequestContent(HttpContent content) {
    request.recorder.received(content.content().readableBytes());
    if (isOver()) {
      content.release();
    } else if (upload.size() + content.content().readableBytes() > request.bodyLimit) {
      content.release();
      refuseLargeBody();
    } else {
      upload.add(content, attempts.edge());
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

  private void flushRequest() {
    UpstreamEdge upstream = attempts.edge();
    if (upstream != null) {
      upstream.flush();
    }
    onWritable();
  }

  @Override
  public void onWritable() {
    if (state == State.FINISHING_UPLOAD) {
      continueUpload();
    } else if (!isOver()) {
      pace.followUpstream(attempts.edge());
    }
  }

  // The response: from the upstream, through the filters, to the client.

  @Override
  public void onInterim(HttpResponse head) {
    upload.forget();
    if (head.status().code() == 100) {
      upload.invite();
    }
    Statuses.dropFalseFraming(head);
    client.sendInterim(head);
  }

  @Override
  public void onHead(HttpResponse head, boolean hasBody) {
    int status = head.status().code();
    boolean grpcAnswer = grpc != null && status == 200 && Grpc.isGrpc(head.headers());
    Outcome outcome = judge(grpcAnswer ? Grpc.asHttpStatus(head.headers()) : status);
    if (attempts.retryStatus(status, outcome)) {
      return;
    }
    verdict = outcome;
    if (verdict == Outcome.SUCCESS) {
      attempts.placement().responded();
    }
    Statuses.dropFalseFraming(head);
    if (!request.filterResponse(head)) {
      fail(verdict, ProxyError.INTERNAL, "");
      return;
    }
    state = State.RESPONDING;
    endsInGrpcStatus = grpcAnswer && hasBody && !HttpUtil.isContentLengthSet(head);
    accepted = status < 300 && grpc == null && !upload.isWithheld();
    upload.forget();
    request.recorder.responded(head.status().code());
    // Empty, but open until the upstream's has ended, so that the client can still cancel it.
    dropsContent = hasBody && !Statuses.allowsContent(status);
    if (dropsContent) {
      HttpUtil.setContentLength(head, 0);
    }
    client.sendHead(head, hasBody);
  }

  @Override
  public void onContent(HttpContent content) {
    if (!dropsContent) {
      passOn(content);
      return;
    }
    content.release();
    if (content instanceof LastHttpContent) {
      passOn(LastHttpContent.EMPTY_LAST_CONTENT);
    }
  }

  private void passOn(HttpContent content) {
    request.recorder.sent(content.content().readableBytes());
    if (!(content instanceof LastHttpContent last)) {
      client.sendContent(content);
      return;
    }
    if (endsInGrpcStatus) {
      verdict = judge(Grpc.asHttpStatus(last.trailingHeaders()));
    }
    // The lease ends before the client can see the response, and so before its next request.
    attempts.placement().finish(verdict);
    request.end();
    state = State.FINISHING_UPLOAD;
    client.sendContent(last);
    client.flush();
    continueUpload();
  }

  @Override
  public void onReadComplete() {
    client.flush();
    onClientWritable();
  }

  public void onClientWritable() {
    pace.followClient(attempts.edge());
  }

  @Override
  public void onUpgrade(HttpResponse head) {
    Statuses.dropFalseFraming(head);
    if (!request.filterResponse(head)) {
      failed(ProxyError.INTERNAL);
      return;
    }
    head.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE);
    Placement placement = attempts.placement();
    UpstreamEdge upstream = requireNonNull(attempts.edge());
    placement.beginRelay();
    attempts.disown();
    exit(Outcome.SUCCESS);
    state = State.TUNNELLING;
    request.recorder.responded(head.status().code());
    client.tunnel(
        head,
        upstream,
        request.recorder,
        outcome -> {
          placement.finish(outcome);
          request.end();
        });
  }

  /** After the response: a client told of success must not have its upload cut behind its back. */
  private void continueUpload() {
    UpstreamEdge upstream = attempts.edge();
    if (upstream == null) {
      return;
    }
    if (upload.hasEnded() && upstream.isWritable()) {
      attempts.releaseEdge();
    } else if (accepted && upstream.staysOpen()) {
      pace.followUpstream(upstream);
      return;
    }
    exit(verdict);
    client.finished();
  }

  private Outcome judge(int status) {
    return attempts.placement().settings().outcomeOf(status);
  }

  @Nullable Lease lease() {
    return attempts.lease();
  }

  // Every other ending.

  /** A filter has answered. */
  void answer(FullHttpResponse response) {
    exit(Outcome.CANCELLED);
    OwnAnswers.answer(client, request, grpc != null, response);
  }

  /** The client has gone, or is being sent away. The edge needs no further word. */
  public void cancel() {
    if (state == State.FINISHING_UPLOAD && upload.hasEnded()) {
      attempts.releaseEdge();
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

  private void refuseLargeBody() {
    refuse(new Refusal(ProxyError.BODY_TOO_LARGE, "the body is too large"));
  }

  public void timedOut() {
    UpstreamEdge upstream = attempts.edge();
    if (upstream == null) {
      failed(ProxyError.FILTER_TIMEOUT);
    } else if (!pace.extendIfMoving(upstream)) {
      if (pace.isClientTheSlowSide(upstream)) {
        refuse(new Refusal(ProxyError.REQUEST_TIMEOUT, "the request stalled"));
      } else if (!attempts.retryTimeout()) {
        fail(Outcome.TIMEOUT, ProxyError.RESPONSE_TIMEOUT, "");
      }
    }
  }

  void deadlinePassed(boolean upstreamHadTime) {
    boolean silent = upstreamHadTime && state == State.ASKING;
    fail(silent ? Outcome.TIMEOUT : Outcome.CANCELLED, ProxyError.DEADLINE_PASSED, "");
  }

  @Override
  public void onFailure(ProxyError error) {
    Outcome outcome = attempts.blameFor(error);
    if (!attempts.retryFailure(error, outcome)) {
      fail(outcome, error, "");
    }
  }

  @Override
  public void evicted() {
    if (state == State.TUNNELLING) {
      request.recorder.failed(ProxyError.EVICTED);
      client.abort();
    } else {
      failed(ProxyError.EVICTED);
    }
  }

  @Override
  public void failed(ProxyError error) {
    fail(Outcome.CANCELLED, error, "");
  }

  private void fail(Outcome outcome, ProxyError error, String detail) {
    if (isOver()) {
      return;
    }
    State was = state;
    LOG.debug("Route {}: {} while {}", request.destination.name(), error, was);
    request.recorder.failed(error);
    exit(outcome);
    if (was == State.FILTERING || was == State.ASKING) {
      OwnAnswers.fail(client, request, grpc != null, error, detail);
      return;
    }
    request.end();
    if (was == State.FINISHING_UPLOAD) {
      client.finished();
    } else if (endsInGrpcStatus) {
      GrpcCall.endWith(error, client);
    } else {
      client.cut();
    }
  }

  private boolean isOver() {
    return state == State.DONE || state == State.TUNNELLING;
  }

  private void exit(Outcome outcome) {
    state = State.DONE;
    request.stop();
    upload.forget();
    attempts.end(outcome);
    if (grpc != null) {
      grpc.end();
    }
    if (deadline != null) {
      deadline.cancel();
    }
  }
}

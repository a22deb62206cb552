package io.evenkeel.netty.http.internal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.internal.BackendSettings;
import io.evenkeel.netty.connection.internal.Connection;
import io.evenkeel.netty.connection.internal.Placement;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.internal.ProxyError;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.net.InetAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request and its response. It owns the placement with its lease, the upstream edge, the held
 * body and the timer, and gives them all up in one place, {@link #exit}.
 */
public final class ProxyExchange implements Exchange, Placement.Owner, UpstreamEdge.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(ProxyExchange.class);

  private enum State {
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
  private final HttpRequest request;
  private final Upload upload;

  private State state = State.PLACING;
  private @Nullable Destination destination;
  private @Nullable Placement placement;
  private @Nullable UpstreamEdge upstream;
  private boolean connectionMayBeStale;
  private boolean awaitingContinue;
  private boolean accepted;
  private boolean starting;

  /** What the response's status said of the upstream; nothing, until there is one. */
  private Outcome verdict = Outcome.CANCELLED;

  /** The request has been checked, and is without its hop-by-hop fields. */
  public ProxyExchange(HttpSettings settings, ClientEdge client, HttpRequest request) {
    this.settings = settings;
    this.client = client;
    this.request = request;
    this.upload = new Upload(request.method());
  }

  public void start() {
    client.timer().clear();
    client.peer().setForwardingFields(request.headers());
    LeaseRequest wanted = LeaseRequest.any();
    try {
      destination = settings.routing().route(this);
      String key = destination.hashKey() == null ? null : destination.hashKey().of(this);
      wanted = key == null ? wanted : wanted.withKey(key);
    } catch (Refusal refusal) {
      refuse(refusal);
      return;
    } catch (RuntimeException failure) {
      LOG.warn("A route's condition or key failed", failure);
      fail(Outcome.CANCELLED, ProxyError.INTERNAL);
      return;
    }
    placement = new Placement(destination.backend(), channel().eventLoop(), wanted, false, this);
    starting = true;
    placement.start();
    starting = false;
  }

  // From the client.

  public void onRequestContent(HttpContent content) {
    if (state == State.DONE) {
      content.release();
      return;
    }
    upload.add(content, upstream);
    if (upload.hasEnded()) {
      flushRequest();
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
      upstream.setReading(true);
      restartTimer();
    }
  }

  /** The client has gone, or is being sent away. The edge needs no further word. */
  public void cancel() {
    exit(verdict.isFault() ? verdict : Outcome.CANCELLED);
  }

  /** The request has turned out to be unacceptable. */
  public void refuse(Refusal refusal) {
    if (refusal.error() != ProxyError.NO_ROUTE) {
      client.distrust();
    }
    fail(Outcome.CANCELLED, refusal.error(), refusal.detail());
  }

  public void timedOut() {
    UpstreamEdge waitingFor = requireNonNull(upstream);
    boolean clientIsSlow = isClientTheSlowSide(waitingFor);
    if (client.timer().extendIfSending(clientIsSlow ? channel() : waitingFor.channel())) {
      return;
    }
    if (clientIsSlow) {
      refuse(new Refusal(ProxyError.REQUEST_TIMEOUT, "the request stalled"));
    } else {
      fail(Outcome.TIMEOUT, ProxyError.RESPONSE_TIMEOUT);
    }
  }

  // From the placement.

  @Override
  public void connected(Connection connection) {
    state = State.AWAITING_RESPONSE;
    connectionMayBeStale = connection.mayBeStale();
    awaitingContinue = HttpUtil.is100ContinueExpected(request);
    UpstreamEdge edge = settings.upstreamEdges().apply(connection);
    upstream = edge;
    edge.sendHead(request, this);
    upload.catchUp(edge);
    // Inside start() the edge is about to say more, and one write can take head and body.
    if (!starting) {
      flushRequest();
    }
  }

  @Override
  public void failed(ProxyError error) {
    fail(Outcome.CANCELLED, error);
  }

  // From the upstream.

  @Override
  public void onInterim(HttpResponse head) {
    upload.forget();
    awaitingContinue &= head.status().code() != 100;
    client.sendInterim(head);
  }

  @Override
  public void onHead(HttpResponse head, boolean hasBody) {
    int status = head.status().code();
    try {
      verdict = requireNonNull(backendSettings().statusOutcomes().apply(status));
    } catch (RuntimeException failure) {
      LOG.warn("Classifying status {} failed", status, failure);
    }
    if (verdict == Outcome.SUCCESS) {
      requireNonNull(placement).responded();
    }
    state = State.RESPONDING;
    accepted = status < 300 && (upload.hasBegun() || !awaitingContinue);
    awaitingContinue = false;
    upload.forget();
    client.sendHead(head, hasBody);
  }

  @Override
  public void onContent(HttpContent content) {
    if (!(content instanceof LastHttpContent)) {
      client.sendContent(content);
      return;
    }
    // The lease ends before the client can see the response, and so before its next request.
    requireNonNull(placement).finish(verdict);
    state = State.FINISHING_UPLOAD;
    client.sendContent(content);
    client.flush();
    continueUpload();
  }

  @Override
  public void onUpgrade(HttpResponse head) {
    UpstreamEdge edge = requireNonNull(upstream);
    Placement tunnelLease = requireNonNull(placement);
    tunnelLease.responded();
    upstream = null;
    placement = null;
    exit(Outcome.SUCCESS);
    client.tunnel(head, edge, tunnelLease::finish);
  }

  @Override
  public void onReadComplete() {
    client.flush();
    if (upstream != null) {
      upstream.setReading(channel().isWritable());
      restartTimer();
    }
  }

  @Override
  public void onWritable() {
    followUpstream();
  }

  @Override
  public void onFailure(ProxyError error) {
    boolean unanswered = error == ProxyError.CONNECTION_LOST;
    boolean stale = unanswered && connectionMayBeStale;
    if (!unanswered || !upload.isReplayable()) {
      fail(stale ? Outcome.CANCELLED : Outcome.FAILURE, error);
      return;
    }
    dropUpstream();
    state = State.PLACING;
    client.timer().clear();
    if (stale) {
      requireNonNull(placement).retryStale();
    } else {
      requireNonNull(placement).retryElsewhere(Outcome.FAILURE, error);
    }
  }

  // Flow.

  private void flushRequest() {
    if (upstream != null) {
      upstream.flush();
    }
    followUpstream();
  }

  /** Reads the body only as fast as it can be passed on. After it, reading notices a close. */
  private void followUpstream() {
    if (state == State.FINISHING_UPLOAD) {
      continueUpload();
    } else if (state != State.DONE) {
      paceUpload();
    }
  }

  private void paceUpload() {
    boolean room = upstream == null ? !upload.isFull() : upstream.channel().isWritable();
    client.setReading(room || upload.hasEnded());
    if (upstream != null) {
      restartTimer();
    }
  }

  /** After the response: a client told of success must not have its upload cut behind its back. */
  private void continueUpload() {
    UpstreamEdge edge = upstream;
    if (edge == null) {
      return;
    }
    if (upload.hasEnded() && edge.channel().isWritable()) {
      upstream = null;
      edge.release();
    } else if (accepted && edge.staysOpen()) {
      paceUpload();
      return;
    }
    exit(verdict);
    client.finished();
  }

  private void restartTimer() {
    boolean clientIsSlow = isClientTheSlowSide(requireNonNull(upstream));
    client
        .timer()
        .expireIn(clientIsSlow ? settings.idleNanos() : backendSettings().responseNanos());
  }

  private boolean isClientTheSlowSide(UpstreamEdge edge) {
    boolean owesBody = !upload.hasEnded() && (upload.hasBegun() || !awaitingContinue);
    return !channel().isWritable() || (owesBody && edge.channel().isWritable());
  }

  private BackendSettings backendSettings() {
    return requireNonNull(destination).backend().settings();
  }

  // Endings.

  private void fail(Outcome outcome, ProxyError error) {
    fail(outcome, error, "");
  }

  private void fail(Outcome outcome, ProxyError error, String detail) {
    State was = state;
    if (was == State.DONE) {
      return;
    }
    LOG.debug("Route {}: {} while {}", destination == null ? "-" : destination.name(), error, was);
    exit(outcome);
    if (was == State.RESPONDING) {
      client.cut();
      return;
    }
    if (was != State.FINISHING_UPLOAD) {
      OwnAnswers.send(client, request.method(), error, detail);
    }
    client.finished();
  }

  private void exit(Outcome outcome) {
    state = State.DONE;
    upload.forget();
    dropUpstream();
    if (placement != null) {
      placement.finish(outcome);
    }
  }

  private void dropUpstream() {
    UpstreamEdge edge = upstream;
    if (edge != null) {
      upstream = null;
      edge.abort();
    }
  }

  // As the host's code sees it.

  @Override
  public HttpMethod method() {
    return request.method();
  }

  @Override
  public String target() {
    return request.uri();
  }

  @Override
  public HttpHeaders headers() {
    return request.headers();
  }

  @Override
  public Channel channel() {
    return client.channel();
  }

  @Override
  public Optional<InetAddress> clientAddress() {
    return Optional.ofNullable(client.peer().client(request.headers()));
  }
}

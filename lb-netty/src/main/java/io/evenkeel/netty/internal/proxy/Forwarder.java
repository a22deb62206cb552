package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.dial.Caller;
import io.evenkeel.netty.internal.memory.ReplayBuffer;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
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
import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends a request on each attempt that the retrier starts, and runs the timers that bound them. A
 * {@link ResponseRelay} takes the response. Whatever fails is left to the exchange to answer.
 */
final class Forwarder implements Retrier.Owner {
  final ResponseRelay response;
  final Retrier retrier;
  final Backpressure backpressure;
  final Target target;
  final RetryRules rules;
  final Timeouts timeouts;
  final OpenClients clients;
  final @Nullable GrpcCall grpc;

  /** Null unless the client waits for 100 Continue. */
  final @Nullable Expectation expectation;

  private final ProxyExchange exchange;
  private final ServerStream client;
  private final FilteredRequest request;
  private final ReplayBuffer body;
  private final @Nullable TotalDeadline deadline;

  /** Null unless the first attempt waits for {@link RequestFraming}. */
  private @Nullable Deadline framingTimer;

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

    response = new ResponseRelay(this, exchange, request);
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
    ClientStream upstream = attempt.send(head, response);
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
    response.onUpstreamWritable();
  }

  /**
   * Finds the progress that raises no event here: a tunnel's, or that of a peer that reads slowly.
   */
  long nanosSinceProgress() {
    Tunnel tunnel = response.tunnel();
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

  // Failures.

  @Override
  public void onFailed(ProxyError error) {
    if (response.isWhole()) {
      exchange.finish(); // the client has its response, and the upstream wants no more
    } else {
      exchange.onPoolFailed(error);
    }
  }

  /** Ends every attempt, and returns the error that the cause amounts to, if it is one. */
  @Nullable ProxyError stop(Cause cause) {
    cancelTimers();
    response.releaseFilters();
    if (response.isWhole() && body.hasEnded() && cause == Cause.CANCELLED) {
      retrier.end(Cause.COMPLETED); // a client that leaves now has done its part
    }
    return retrier.end(cause);
  }

  void cancelTimers() {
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

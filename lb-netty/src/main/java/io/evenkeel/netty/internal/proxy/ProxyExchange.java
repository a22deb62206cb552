package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.http.exchange.ErrorHandler;
import io.evenkeel.netty.internal.body.RequestBodyFilters;
import io.evenkeel.netty.internal.body.ResponseFilters;
import io.evenkeel.netty.internal.body.ResponseStep;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.memory.Account;
import io.evenkeel.netty.internal.memory.Headroom;
import io.evenkeel.netty.internal.memory.Pressure;
import io.evenkeel.netty.internal.memory.ReplayBuffer;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.evenkeel.netty.internal.upstream.Blame;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request, from its head to the last byte of its response. It joins the client's stream, the
 * filters and the forwarder, answers for whatever fails, and has one exit: {@link #onEnd}.
 */
final class ProxyExchange implements ServerStream.Listener, Account.Holder {
  private static final Logger LOG = LoggerFactory.getLogger(ProxyExchange.class);

  /** About what an exchange's own objects and its connection to an upstream take. */
  static final int OVERHEAD = 2 * 1024;

  /** The transitions lead downward, except that a fallback leads back to FILTERING. */
  private enum State {
    FILTERING,
    /** The forwarder has the request, and knows how far the response has come. */
    FORWARDING,
    /** The response is whole, and its last bytes are on their way to the socket. */
    FLUSHING,
    ENDED
  }

  final ServerStream client;
  final ReplayBuffer body;

  private final FilteredRequest request;
  private final @Nullable ErrorHandler errors;
  private final Account account;
  private final long headFootprint;
  private final Timeouts timeouts;
  private final OpenClients clients;
  private final @Nullable GrpcCall grpc;

  private State state = State.FILTERING;
  private @Nullable Forwarder forwarder;
  private List<Mirror> mirrors = List.of();

  /** How much of the body the client has sent, which a filter may have changed since. */
  private long received;

  /** Null unless a pool could not serve, and the fallback has the request. */
  private @Nullable PoolFailure poolFailure;

  private record PoolFailure(PoolBackend backend, ProxyError error) {}

  /** The headroom on which the request was admitted, if the budget was short at the time. */
  private @Nullable Headroom headroom;

  /** Whether the client's connection is in the midst of handing over the head. */
  private boolean starting;

  ProxyExchange(
      HttpSettings settings,
      ServerStream client,
      ClientInfo info,
      HttpRequest head,
      LeaseRequest attributes) {
    this.client = client;
    this.timeouts = settings.timeouts();
    this.errors = settings.errors();
    this.clients = settings.connections().clients();
    this.request = new FilteredRequest(settings, this, client.channel(), info, head, attributes);
    this.body = new ReplayBuffer(client.ledger());
    this.account = new Account(client.ledger(), this, Account.EXCHANGE_FLOOR);
    this.headFootprint = OVERHEAD + Headers.footprint(head);
    this.grpc = GrpcCall.of(head, client.channel().eventLoop(), this);
  }

  void start() {
    client.listen(this);
    chargeMemory();
    starting = true;
    runFilters();
    starting = false;
  }

  /** While this is true the body, or its end, usually follows at once. */
  boolean isStarting() {
    return starting;
  }

  // The filters.

  void runFilters() {
    try {
      FilterChain.Result result = request.chain.run();
      if (state != State.FILTERING) {
        return; // a filter closed the client's channel
      }
      switch (result) {
        case FORWARD -> forward();
        case RESPOND -> {
          FullHttpResponse response = request.chain.takeResponse();
          if (poolFailure != null) {
            request.recorder().failed(poolFailure.error);
          }
          respond(response, request.refusal(), Grpc.statusFor(response.status().code()));
        }
        case WAIT -> {
          admit();
          if (isReadingWholeBody()) {
            inviteBody();
          }
          continueFiltering(true);
        }
      }
    } catch (Refusal refusal) {
      onRefusal(refusal);
    }
  }

  private boolean isReadingWholeBody() {
    RequestBodyFilters filters = request.chain.bodyFilters();
    return filters != null && filters.isAwaitingEnd();
  }

  private void inviteBody() throws Refusal {
    requireBodyWithinLimit();
    request.head.headers().remove(HttpHeaderNames.EXPECT);
    Expectation.invite(client);
  }

  /** While a filter waits for the body, the client is the slow side, and is never paused. */
  private void continueFiltering(boolean waitBegins) {
    if (isReadingWholeBody()) {
      client.setReading(true);
      client.setTimeout(request.destination().idleNanosOr(timeouts.idleNanos()));
      account.moved();
    } else {
      Backpressure.pauseIfFull(client, body);
      if (waitBegins) {
        client.setTimeout(timeouts.filterNanos());
      }
    }
    chargeMemory();
  }

  private void forward() throws Refusal {
    if (poolFailure != null && (poolFailure.backend == request.backend() || !mayResend())) {
      throw new Refusal(poolFailure.error, "");
    }
    requireBodyWithinLimit();
    admit();
    request.screenTrailers(body.trailers()); // they may have come while a filter waited
    if (poolFailure == null) {
      LoopDetection.countPass(request.head.headers());
      mirrors = Mirror.of(request, body, client);
    }
    List<Mirror> unstarted = poolFailure == null ? mirrors : List.of();
    state = State.FORWARDING;
    client.clearTimeout();
    forwarder = new Forwarder(this, client, request, body, grpc, timeouts, clients);
    forwarder.start();
    for (int index = 0; index < unstarted.size(); index++) {
      unstarted.get(index).start();
    }
  }

  /** Whether another pool may get the request. */
  boolean mayResend() {
    return body.canReplay() && (!request.wasSent() || request.isIdempotent());
  }

  /** Gives the request to the fallback, if there is one, and otherwise fails it. */
  void onPoolFailed(ProxyError error) {
    if (state != State.FORWARDING
        || requireNonNull(forwarder).response.hasBegun()
        || !request.chain.hasFallback()
        || error == ProxyError.OUT_OF_MEMORY) {
      fail(error, "");
      return;
    }
    forwarder.stop(Cause.CANCELLED);
    forwarder = null;
    poolFailure = new PoolFailure(request.backend(), error);
    state = State.FILTERING;
    request.chain.turnToFallback();
    runFilters();
  }

  boolean hasFallenBack() {
    return poolFailure != null;
  }

  /** Asks the budget before the request starts to wait for anything. */
  private void admit() throws Refusal {
    releaseHeadroom();
    if (!client.ledger().isAt(Pressure.REFUSE)) {
      return;
    }
    Headroom route = request.destination().headroom();
    long announced = Math.min(Integer.MAX_VALUE, HttpUtil.getContentLength(request.head, 0L));
    if (!route.tryAcquire(client.ledger(), headFootprint + announced)) {
      throw new Refusal(ProxyError.OUT_OF_MEMORY, "");
    }
    headroom = route;
  }

  private void releaseHeadroom() {
    if (headroom != null) {
      headroom.release();
      headroom = null;
    }
  }

  @Nullable Lease lease() {
    return forwarder == null ? null : forwarder.lease();
  }

  // From the client.

  @Override
  public void onContent(HttpContent content) {
    int size = content.content().readableBytes();
    request.recorder().received(size);
    received += size;
    if (!isOpen() || !request.allowsBodyOf(received)) {
      content.release();
      onRefusal(bodyTooLarge());
      return;
    }
    RequestBodyFilters filters = request.chain.bodyFilters();
    try {
      HttpContent piece = filters == null ? content : filters.apply(content);
      if (piece != null) {
        passOn(piece);
      }
      if (state == State.FILTERING) {
        if (filters != null) {
          filters.onBuffered();
        }
        continueFiltering(false);
      }
    } catch (Refusal refusal) {
      onRefusal(refusal);
    }
    chargeMemory();
  }

  private void passOn(HttpContent piece) {
    if (piece instanceof LastHttpContent last && (forwarder != null || poolFailure != null)) {
      request.screenTrailers(last.trailingHeaders());
    }
    for (int index = 0; index < mirrors.size(); index++) {
      mirrors.get(index).copy(piece);
    }
    if (state == State.FORWARDING) {
      requireNonNull(forwarder).onRequestContent(piece);
    } else {
      body.add(piece, false);
      piece.release();
    }
  }

  private void requireBodyWithinLimit() throws Refusal {
    if (!request.allowsBodyOf(received)) {
      throw bodyTooLarge();
    }
  }

  private static Refusal bodyTooLarge() {
    return new Refusal(ProxyError.BODY_TOO_LARGE, "the body is too large");
  }

  @Override
  public void onReadComplete() {
    if (state == State.FORWARDING) {
      requireNonNull(forwarder).onRequestReadComplete();
    }
  }

  @Override
  public void onWritable() {
    if (state == State.FORWARDING) {
      requireNonNull(forwarder).response.onClientWritable();
    }
  }

  @Override
  public void onTimeout() {
    if (state == State.FILTERING && !isReadingWholeBody()) {
      fail(ProxyError.FILTER_TIMEOUT, "");
    } else if (isOpen() && (forwarder == null || forwarder.isSent())) {
      onRefusal(new Refusal(ProxyError.REQUEST_TIMEOUT, "the request stalled"));
    }
  }

  @Override
  public void onRefusal(Refusal refusal) {
    if (isOpen() && refusal.error().isClientsFault()) {
      client.distrustInput();
    }
    fail(refusal.error(), refusal.detail());
  }

  // Memory.

  void chargeMemory() {
    RequestBodyFilters filters = request.chain.bodyFilters();
    account.set(
        headFootprint
            + body.footprint()
            + (filters == null ? 0 : filters.footprint())
            + (forwarder == null ? 0 : forwarder.response.footprint()));
  }

  /** A request with a large head is not stalled as long as its bodies move. */
  void onProgress() {
    account.moved();
  }

  @Override
  public long nanosSinceProgress() {
    return forwarder == null ? Long.MAX_VALUE : forwarder.nanosSinceProgress();
  }

  @Override
  public void trim() {
    if (state == State.FORWARDING) {
      requireNonNull(forwarder).trim();
      chargeMemory();
    }
  }

  @Override
  public void onOutOfMemory() {
    abandon(Cause.OUT_OF_MEMORY);
  }

  // The ways to the exit.

  private boolean isOpen() {
    return state == State.FILTERING || state == State.FORWARDING;
  }

  /** Ends the attempts for this cause, and tells the client of the error that it amounts to. */
  void abandon(Cause cause) {
    if (!isOpen()) {
      return;
    }
    ProxyError error =
        requireNonNull(forwarder == null ? Blame.errorOf(cause) : forwarder.stop(cause));
    if (cause == Cause.OVERLOAD) {
      onPoolFailed(error);
    } else {
      fail(error, "");
    }
  }

  /** Tells the client of the error as well as is still possible. No upstream is blamed for it. */
  void fail(ProxyError error, String detail) {
    if (!isOpen()) {
      return;
    }
    LOG.debug("Route {}: {} while {}", request.routeName(), error, state);
    request.recorder().failed(error);
    if (forwarder == null || !forwarder.response.hasBegun()) {
      respond(error.response(detail), new Refusal(error, detail), Grpc.statusFor(error));
    } else {
      forwarder.response.breakOff(error);
    }
  }

  /**
   * Sends and releases a response that no upstream made.
   *
   * @param reason null unless it is an error response
   */
  private void respond(FullHttpResponse given, @Nullable Refusal reason, int grpcStatus) {
    if (errors != null) {
      Headers.keep(request.head.headers());
    }
    stopRequest(State.FLUSHING, Cause.CANCELLED);
    FullHttpResponse response =
        reason == null ? given : ShapedError.of(given, reason, errors, request, responseForm());
    List<ResponseStep> steps = request.chain.responseSteps();
    try {
      if (!steps.isEmpty()) {
        response =
            ResponseFilters.applyTo(response, steps, request.head, client, request.routeName());
      }
    } catch (Refusal failed) {
      // The step that failed is off the list by now, so this comes to an end.
      request.recorder().failed(failed.error());
      respond(failed.error().response(""), failed, Grpc.statusFor(failed.error()));
      return;
    }
    request.chain.beforeLastByte();
    ErrorResponses.send(client, response, responseForm(), grpcStatus, request.recorder());
  }

  private Acceptor.Form responseForm() {
    if (grpc != null) {
      return Acceptor.Form.GRPC;
    }
    return request.method().equals(HttpMethod.HEAD) ? Acceptor.Form.HEAD_ONLY : Acceptor.Form.USUAL;
  }

  /** The forwarder has written the whole response, and wants no more of the request. */
  void finish() {
    stopRequest(State.FLUSHING, Cause.CANCELLED);
    client.finish();
  }

  /** Releases all that only the request needed, since a slow client may take long to read. */
  private void stopRequest(State next, Cause cause) {
    boolean wasOpen = isOpen();
    state = next;
    if (!wasOpen) {
      return;
    }
    request.chain.stop();
    if (forwarder != null) {
      forwarder.stop(cause);
    }
    if (grpc != null) {
      grpc.cancelTimer();
    }
    for (int index = 0; index < mirrors.size(); index++) {
      mirrors.get(index).onRequestOver();
    }
    body.discard();
    Headers.recycle(request.head.headers());
    chargeMemory();
  }

  /** The one exit. The last byte has been written, or never will be. */
  @Override
  public void onEnd(Cause cause) {
    if (state == State.ENDED) {
      return;
    }
    stopRequest(State.ENDED, cause);
    account.close();
    releaseHeadroom();
    request.recorder().failed(Blame.errorOf(cause));
    request.recorder().attributed(request.leaseRequest());
    request.recorder().end();
    request.chain.end();
  }
}

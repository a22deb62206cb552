package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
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
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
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
  private static final int OVERHEAD = 2 * 1024;

  /** The transitions lead only downward. */
  private enum State {
    FILTERING,
    /** The forwarder has the request, and knows how far the response has come. */
    FORWARDING,
    /** The response is whole, and its last bytes are on their way to the socket. */
    FLUSHING,
    ENDED
  }

  private final ServerStream client;
  private final FilteredRequest request;
  private final ReplayBuffer body;
  private final Account account;
  private final long headFootprint;
  private final Timeouts timeouts;
  private final OpenClients clients;
  private final @Nullable GrpcCall grpc;

  private State state = State.FILTERING;
  private @Nullable Forwarder forwarder;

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
          respond(response, Grpc.statusFor(response.status().code()));
        }
        case WAIT -> {
          admit();
          client.setTimeout(timeouts.filterNanos());
        }
      }
    } catch (Refusal refusal) {
      onRefusal(refusal);
    }
  }

  private void forward() throws Refusal {
    if (!request.allowsBodyOf(body.size())) {
      throw bodyTooLarge();
    }
    LoopDetection.countPass(request.head.headers());
    admit();
    state = State.FORWARDING;
    client.clearTimeout();
    forwarder = new Forwarder(this, client, request, body, grpc, timeouts, clients);
    forwarder.start();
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
    if (state == State.FORWARDING && request.allowsBodyOf(body.size() + size)) {
      requireNonNull(forwarder).onRequestContent(content);
    } else if (state == State.FILTERING && request.allowsBodyOf(body.size() + size)) {
      body.add(content, false);
      content.release();
      Backpressure.pauseIfFull(client, body);
    } else {
      content.release();
      onRefusal(bodyTooLarge());
    }
    chargeMemory();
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
      requireNonNull(forwarder).onClientWritable();
    }
  }

  @Override
  public void onTimeout() {
    if (state == State.FILTERING) {
      fail(ProxyError.FILTER_TIMEOUT, "");
    } else if (state == State.FORWARDING && requireNonNull(forwarder).isSent()) {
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
    account.set(headFootprint + body.footprint());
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
    if (isOpen()) {
      fail(requireNonNull(forwarder == null ? Blame.errorOf(cause) : forwarder.stop(cause)), "");
    }
  }

  /** Tells the client of the error as well as is still possible. No upstream is blamed for it. */
  void fail(ProxyError error, String detail) {
    if (!isOpen()) {
      return;
    }
    LOG.debug("Route {}: {} while {}", request.routeName(), error, state);
    request.recorder().failed(error);
    if (forwarder == null || !forwarder.hasResponded()) {
      respond(error.response(detail), Grpc.statusFor(error));
    } else {
      forwarder.breakOff(error);
    }
  }

  /** Sends and releases a response that no upstream made. */
  private void respond(FullHttpResponse first, int grpcStatus) {
    stopRequest(State.FLUSHING, Cause.CANCELLED);
    FullHttpResponse response = first;
    int status = grpcStatus;
    while (!request.chain.filterResponse(response)) {
      response.release();
      request.recorder().failed(ProxyError.INTERNAL);
      response = ProxyError.INTERNAL.response("");
      status = Grpc.statusFor(ProxyError.INTERNAL);
    }
    request.chain.beforeLastByte();
    ErrorResponses.send(client, response, responseForm(), status, request.recorder());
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
    request.recorder().end();
    request.chain.end();
  }
}

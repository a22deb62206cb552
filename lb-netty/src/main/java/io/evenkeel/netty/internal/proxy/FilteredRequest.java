package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Body;
import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.exchange.UpstreamRequest;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.access.AccessRecord;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.body.ResponseStep;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.message.ReservedHeaders;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request as the application's filters see it, and what they and the routes decide about it. */
final class FilteredRequest implements InternalExchange {
  final HttpRequest head;
  final FilterChain chain;

  private final Channel channel;
  private final @Nullable InetAddress clientAddress;
  private final ProxyExchange exchange;

  private final StickyRoutes stickyRoutes;

  /** Null until the application's code asks for the headers. */
  private @Nullable FilteredHeaders filtered;

  private Destination destination;
  private LeaseRequest leaseRequest;
  private @Nullable PoolBackend backend;
  private long bodyLimit = Long.MAX_VALUE;
  private Recorder recorder;
  private int timesSent;

  /** Null unless the response that a filter has given is an error response of the proxy. */
  private @Nullable Refusal refusal;

  FilteredRequest(
      HttpSettings settings,
      ProxyExchange exchange,
      Channel channel,
      ClientInfo client,
      HttpRequest head,
      LeaseRequest attributes) {
    this.exchange = exchange;
    this.channel = channel;
    this.head = head;
    this.leaseRequest = attributes;
    this.destination = settings.unrouted();
    this.stickyRoutes = settings.routing().stickyRoutes();
    client.setForwardingHeaders(head.headers());
    this.clientAddress = client.client(head.headers());
    this.recorder = destination.listener() == null ? Recorder.OFF : newRecord();
    this.chain = new FilterChain(settings, this, exchange);
  }

  private AccessRecord newRecord() {
    return new AccessRecord(AccessListeners.HTTP, destination.listener())
        .from(clientAddress, head.headers().get(HttpHeaderNames.HOST))
        .withRequest(head.method().name(), head.uri(), head.protocolVersion().text());
  }

  // For the chain and the exchange.

  void setDestination(Destination found) {
    destination = found;
    recorder.routed(found.name(), found.listener());
  }

  /** Takes the route's settings. A backend or hash key that a filter has chosen stays. */
  void applyRouteDefaults() throws Refusal {
    backend = backend == null ? destination.backend() : backend;
    if (backend == null) {
      throw new Refusal(ProxyError.NO_ROUTE, "no route matches");
    }
    RequestKey source = destination.hashKey();
    String key = source == null || leaseRequest.hashKey().isPresent() ? null : source.of(this);
    leaseRequest = key == null ? leaseRequest : leaseRequest.withHashKey(key);
    if (destination.priority() != 0) {
      leaseRequest = leaseRequest.withPriority(destination.priority());
    }
    if (destination.hedging() != null) {
      leaseRequest = leaseRequest.withHedging(destination.hedging());
    }
  }

  /** The client's credentials were for this proxy and its filters (RFC 9110 11.7.2). */
  void removeProxyCredentials() {
    if (filtered == null || !filtered.isClaimed(HttpHeaderNames.PROXY_AUTHORIZATION)) {
      head.headers().remove(HttpHeaderNames.PROXY_AUTHORIZATION);
    }
  }

  /** Removes the trailers that only the proxy or its filters may supply. Call after the filters. */
  void screenTrailers(HttpHeaders trailers) {
    ReservedHeaders.removeFromTrailers(trailers);
    if (filtered != null && !trailers.isEmpty()) {
      filtered.removeClaimedFrom(trailers);
    }
  }

  Destination destination() {
    return destination;
  }

  /** Counts an attempt that is about to send the request, and returns its number. */
  int countSending() {
    return ++timesSent;
  }

  boolean wasSent() {
    return timesSent > 0;
  }

  boolean isIdempotent() {
    return HttpSyntax.isIdempotent(head.method()) || destination.idempotent();
  }

  @Nullable Refusal refusal() {
    return refusal;
  }

  String routeName() {
    return destination.name();
  }

  /** Known once the chain has said to forward. */
  PoolBackend backend() {
    return requireNonNull(backend);
  }

  LeaseRequest leaseRequest() {
    return leaseRequest;
  }

  /** The client's address, without the allocation of an Optional. */
  @Nullable InetAddress user() {
    return clientAddress;
  }

  Recorder recorder() {
    return recorder;
  }

  /** Whether the limit allows a body of which this much has come, and what the head announces. */
  boolean allowsBodyOf(long size) {
    return bodyLimit == Long.MAX_VALUE
        || Math.max(size, HttpUtil.getContentLength(head, 0L)) <= bodyLimit;
  }

  // For the library's own filters.

  @Override
  public void observe(AccessListener listener) {
    chain.requireRunning();
    AccessRecord record = recorder instanceof AccessRecord begun ? begun : newRecord();
    record.addListener(listener);
    record.routed(destination.name(), destination.listener());
    recorder = record;
  }

  @Override
  public void beforeLastByte(Runnable action) {
    chain.requireCallbacks().beforeLastByte(action);
  }

  @Override
  public void beforeForward(Consumer<Backend> action) {
    chain.requireCallbacks().beforeForward(action);
  }

  @Override
  public void afterResponseCallbacks(Consumer<HttpResponse> change) {
    chain.requireCallbacks().responseSteps.add(0, new ResponseStep.ChangeHead(change));
  }

  @Override
  public void forEachFilterAhead(Consumer<Filter> visitor) {
    chain.forEachFilterAhead(visitor);
  }

  @Override
  public StickyRoutes stickyRoutes() {
    return stickyRoutes;
  }

  @Override
  public boolean hasFallenBack() {
    return exchange.hasFallenBack();
  }

  // For every filter.

  @Override
  public void respond(FullHttpResponse response) {
    chain.respond(response);
  }

  @Override
  public void respond(HttpResponseStatus status) {
    InternalExchange.super.respond(status);
    if (status.code() >= 400 && status.code() < 600) {
      refusal = new Refusal(ProxyError.ofRefusal(status.code()), "");
    }
  }

  @Override
  public HttpHeaders refuse(HttpResponseStatus status, String detail) {
    ProxyError error =
        ProxyError.ofRefusal(Checks.between("an error's status", 400, 599, status.code()));
    HttpHeaders headers = chain.respond(error.response(status, detail));
    refusal = new Refusal(error, detail);
    recorder.failed(error);
    return headers;
  }

  @Override
  public void readBody(int limit, Consumer<Body> then) {
    chain.readBody(Checks.atLeast("the limit", 0, limit), requireNonNull(then));
  }

  @Override
  public void transformBody(BodyTransformer transformer) {
    chain.transformBody(requireNonNull(transformer));
  }

  @Override
  public void readResponseBody(
      int limit, Predicate<HttpResponse> which, BiConsumer<HttpResponse, Body> then) {
    addBodyStep(
        new ResponseStep.ReadBody(
            Checks.atLeast("the limit", 0, limit), requireNonNull(which), requireNonNull(then)));
  }

  @Override
  public void transformResponseBody(Function<HttpResponse, @Nullable BodyTransformer> choice) {
    addBodyStep(new ResponseStep.TransformBody(requireNonNull(choice), false));
  }

  /** Otherwise a client could get past the filter by asking for a range or an encoding. */
  private void addBodyStep(ResponseStep step) {
    Callbacks callbacks = chain.requireCallbacks();
    callbacks.responseSteps.add(step);
    callbacks.beforeForward(
        chosen ->
            headers()
                .remove(HttpHeaderNames.RANGE)
                .remove(HttpHeaderNames.IF_RANGE)
                .set(HttpHeaderNames.ACCEPT_ENCODING, HttpHeaderValues.IDENTITY));
  }

  @Override
  public void encodeResponseBody(Function<HttpResponse, @Nullable BodyTransformer> choice) {
    chain
        .requireCallbacks()
        .responseSteps
        .add(0, new ResponseStep.TransformBody(requireNonNull(choice), true));
  }

  @Override
  public void onAttempt(Consumer<UpstreamRequest> hook) {
    chain.requireCallbacks().attemptHooks.add(requireNonNull(hook));
  }

  @Override
  public void setFallback(Filter fallback) {
    chain.requireCallbacks().fallback = requireNonNull(fallback);
  }

  @Override
  public void mirrorTo(Backend other) {
    chain.requireCallbacks().mirrors.add((PoolBackend) requireNonNull(other));
  }

  @Override
  public CompletionStage<FullHttpResponse> call(Backend other, FullHttpRequest request, int limit) {
    try {
      Callbacks callbacks = chain.requireCallbacks();
      FilterCall call = new FilterCall((PoolBackend) other, request, limit, exchange.client);
      callbacks.beforeLastByte(call::cancel);
      call.start();
      return call.result;
    } catch (Refusal loop) {
      return CompletableFuture.failedFuture(new IOException(loop.error().word(), loop));
    } finally {
      request.release();
    }
  }

  @Override
  public <T> void waitFor(CompletionStage<T> stage, Consumer<? super T> then) {
    chain.waitFor(stage, then);
  }

  @Override
  public void onResponse(Consumer<HttpResponse> change) {
    Callbacks callbacks = chain.callbacks();
    if (callbacks != null) {
      callbacks.responseSteps.add(new ResponseStep.ChangeHead(requireNonNull(change)));
    }
  }

  @Override
  public void onEnd(Runnable action) {
    Callbacks callbacks = chain.callbacks();
    if (callbacks != null) {
      callbacks.onEnd(action);
    } else {
      action.run();
    }
  }

  @Override
  public HttpMethod method() {
    return head.method();
  }

  @Override
  public String target() {
    return head.uri();
  }

  @Override
  public void setTarget(String target) {
    head.setUri(HttpSyntax.requestTarget(target));
  }

  @Override
  public FilteredHeaders headers() {
    filtered = filtered == null ? new FilteredHeaders(head.headers()) : filtered;
    return filtered;
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public Optional<InetAddress> clientAddress() {
    return Optional.ofNullable(clientAddress);
  }

  @Override
  public <T> Optional<T> attribute(Key<T> key) {
    return leaseRequest.attribute(key);
  }

  @Override
  public <T> void setAttribute(Key<T> key, T value) {
    leaseRequest = leaseRequest.withAttribute(key, value);
  }

  @Override
  public void setBackend(Backend backend) {
    chain.requireRunning();
    this.backend = (PoolBackend) requireNonNull(backend);
  }

  @Override
  public void setHashKey(String key) {
    leaseRequest = leaseRequest.withHashKey(key);
  }

  @Override
  public void prefer(Upstream upstream) {
    leaseRequest = leaseRequest.preferring(upstream);
  }

  @Override
  public void stickTo(Upstream upstream) {
    leaseRequest = leaseRequest.stickingTo(upstream);
  }

  @Override
  public void limitBody(long bytes) {
    bodyLimit = Math.min(bodyLimit, bytes);
  }

  @Override
  public Optional<Lease> lease() {
    return Optional.ofNullable(exchange.lease());
  }
}

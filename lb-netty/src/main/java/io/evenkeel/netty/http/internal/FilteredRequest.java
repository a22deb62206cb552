package io.evenkeel.netty.http.internal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.access.AccessRecord;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A request as the host's code sees it, on its way through the proxy's filters, the routes and the
 * route's filters. What they decide is collected here for the {@link ProxyExchange} to carry out.
 */
final class FilteredRequest implements Exchange, Observable {
  private static final Logger LOG = LoggerFactory.getLogger(FilteredRequest.class);

  final HttpRequest head;
  LeaseRequest wanted;
  Destination destination = Destination.NONE;

  long bodyLimit = Long.MAX_VALUE;
  Recorder recorder;

  private final HttpSettings settings;
  private final ClientEdge client;
  private final ProxyExchange owner;
  private final @Nullable InetAddress clientAddress;

  private @Nullable PoolBackend backend;
  private List<Filter> filters;
  private int next;
  private boolean routed;
  private boolean filtering = true;
  private int waits;
  private boolean running;
  private @Nullable Framing framing;
  private @Nullable FullHttpResponse answer;
  private @Nullable Callbacks callbacks;
  private boolean ended;

  FilteredRequest(
      HttpSettings settings,
      ClientEdge client,
      ProxyExchange owner,
      HttpRequest head,
      LeaseRequest wanted) {
    this.settings = settings;
    this.client = client;
    this.owner = owner;
    this.head = head;
    this.wanted = wanted;
    this.filters = settings.filters();
    client.peer().setForwardingFields(head.headers());
    this.clientAddress = client.peer().client(head.headers());
    this.recorder = settings.unrouted() == null ? Recorder.OFF : newRecord();
  }

  private AccessRecord newRecord() {
    return new AccessRecord(AccessListeners.HTTP, settings.unrouted())
        .from(clientAddress, head.headers().get(HttpHeaderNames.HOST))
        .asking(head.method().name(), head.uri());
  }

  @Override
  public void observe(AccessListener listener) {
    requireFiltering();
    AccessRecord record = recorder instanceof AccessRecord begun ? begun : newRecord();
    record.alsoTell(listener);
    recorder = record;
    recordRoute();
  }

  private void recordRoute() {
    AccessListener listener = destination.listener();
    recorder.routed(destination.name(), listener != null ? listener : settings.unrouted());
  }

  /** Goes on until the request is forwarded, answered or made to wait. */
  void proceed() {
    running = true;
    try {
      while (answer == null && waits == 0 && step()) {}
    } catch (Refusal refusal) {
      owner.refuse(refusal);
      return;
    } catch (RuntimeException | Error failure) {
      failed(failure);
      return;
    } finally {
      running = false;
    }
    FullHttpResponse own = answer;
    if (own != null) {
      answer = null;
      owner.answer(own);
    } else if (waits == 0) {
      filtering = false;
      owner.forward(requireNonNull(backend), settings);
    }
  }

  /** Returns false once there is nothing more to do. */
  private boolean step() throws Refusal {
    if (next < filters.size()) {
      framing = framing == null ? Framing.of(headers()) : framing;
      filters.get(next++).apply(this);
      return true;
    }
    if (!routed) {
      routed = true;
      destination = settings.routing().route(head, this);
      recordRoute();
      filters = destination.filters();
      next = 0;
      return true;
    }
    if (framing != null) {
      framing.restore(head.headers());
    }
    backend = backend == null ? destination.backend() : backend;
    if (backend == null) {
      throw new Refusal(ProxyError.NO_ROUTE, "no route matches");
    }
    RequestKey source = destination.hashKey();
    String key = source == null || wanted.hashKey().isPresent() ? null : source.of(this);
    wanted = key == null ? wanted : wanted.withHashKey(key);
    return false;
  }

  /** Lets the filters change a response's head. Returns false if one of them threw. */
  boolean filterResponse(HttpResponse response) {
    return callbacks == null || callbacks.change(response, destination.name());
  }

  /** Whether the limit allows a body of which this much has come, and what its head announces. */
  boolean allowsBodyOf(long size) {
    return bodyLimit == Long.MAX_VALUE
        || Math.max(size, HttpUtil.getContentLength(head, 0L)) <= bodyLimit;
  }

  /** No more filters run, and what they still wait for is ignored. */
  void stop() {
    filtering = false;
    Headers.recycle(head.headers());
    if (answer != null) {
      answer.release();
      answer = null;
    }
  }

  void end() {
    ended = true;
    recorder.end();
    if (callbacks != null) {
      callbacks.end();
    }
  }

  private void failed(Throwable failure) {
    LOG.warn("A filter, condition or key failed on route {}", destination.name(), failure);
    owner.failed(ProxyError.INTERNAL);
  }

  @Override
  public <T> void waitFor(CompletionStage<T> stage, Consumer<? super T> then) {
    requireFiltering();
    if (stage instanceof CompletableFuture<T> future
        && stage.getClass() == CompletableFuture.class
        && future.isDone()) {
      then.accept(future.join());
      return;
    }
    waits++;
    client.timer().expireIn(settings.filterNanos());
    stage.whenCompleteAsync(
        (result, failure) -> resume(() -> then.accept(result), failure), channel().eventLoop());
  }

  private void resume(Runnable then, @Nullable Throwable failure) {
    if (!filtering) {
      return;
    }
    waits--;
    running = true;
    try {
      if (failure != null) {
        throw new CompletionException(failure);
      }
      then.run();
    } catch (RuntimeException | Error thrown) {
      failed(thrown);
      return;
    } finally {
      running = false;
    }
    proceed();
  }

  @Override
  public void respond(FullHttpResponse response) {
    if (!running || answer != null || response.status().code() < 200) {
      response.release();
      throw new IllegalStateException("a filter may give one final response, while it runs");
    }
    // A view with fields of its own, since the host may give one response to many clients.
    answer = response.duplicate();
  }

  private void requireFiltering() {
    if (!running) {
      throw new IllegalStateException("only a filter may do this, or what it passed to waitFor");
    }
  }

  @Override
  public void onResponse(Consumer<HttpResponse> change) {
    callbacks().onResponse(change);
  }

  @Override
  public void onEnd(Runnable action) {
    if (ended) {
      action.run();
    } else {
      callbacks().onEnd(action);
    }
  }

  /** A callback may read the request's fields after the exchange is done with them. */
  private Callbacks callbacks() {
    Headers.keep(head.headers());
    callbacks = callbacks == null ? new Callbacks() : callbacks;
    return callbacks;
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
    if (!HttpSyntax.isPath(target)) {
      throw new IllegalArgumentException(Text.quoted(target) + " is not a request target");
    }
    head.setUri(target);
  }

  @Override
  public HttpHeaders headers() {
    Headers.keep(head.headers());
    return head.headers();
  }

  @Override
  public Channel channel() {
    return client.channel();
  }

  @Override
  public Optional<InetAddress> clientAddress() {
    return Optional.ofNullable(clientAddress);
  }

  @Override
  public <T> Optional<T> attribute(Key<T> key) {
    return wanted.attribute(key);
  }

  @Override
  public <T> void setAttribute(Key<T> key, T value) {
    wanted = wanted.withAttribute(key, value);
  }

  @Override
  public void setBackend(Backend backend) {
    requireFiltering();
    this.backend = (PoolBackend) requireNonNull(backend);
  }

  @Override
  public void setHashKey(String key) {
    wanted = wanted.withHashKey(key);
  }

  @Override
  public void prefer(Upstream upstream) {
    wanted = wanted.preferring(upstream);
  }

  @Override
  public void limitBody(long bytes) {
    bodyLimit = Math.min(bodyLimit, bytes);
  }

  @Override
  public Optional<Lease> lease() {
    return Optional.ofNullable(owner.lease());
  }
}

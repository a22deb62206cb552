package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Body;
import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.body.RequestBodyFilters;
import io.evenkeel.netty.internal.body.ResponseStep;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one request through the proxy's filters, the routes and its route's filters, to a result.
 * It also keeps the callbacks that those filters leave. A request without filters allocates none.
 */
final class FilterChain {
  private static final Logger LOG = LoggerFactory.getLogger(FilterChain.class);

  enum Result {
    /** The request has its backend. */
    FORWARD,
    /** A filter has given a response, which the caller must {@linkplain #takeResponse take}. */
    RESPOND,
    /** A filter is waiting for something. The chain asks to be run again when that has come. */
    WAIT
  }

  /**
   * PAUSED and RUNNING lead to each other, every state leads downward, and a fallback leads back.
   */
  private enum State {
    PAUSED,
    /** The application's code is being called, and only now may it decide anything. */
    RUNNING,
    /** No more filters run, and what they still wait for is ignored. */
    DONE,
    /** The exchange has ended, and its callbacks have run. */
    ENDED
  }

  private final FilteredRequest request;
  private final ProxyExchange exchange;
  private State state = State.PAUSED;

  /** Null once the request has its route, because it refers to the whole configuration. */
  private @Nullable Routing routing;

  private List<Filter> filters;
  private int next;
  private int waits;

  /** What a filter wants done with the result that it waited for. */
  private @Nullable Runnable continuation;

  private @Nullable Framing framing;
  private @Nullable FullHttpResponse response;
  private @Nullable Callbacks callbacks;
  private @Nullable RequestBodyFilters bodyFilters;

  /** Why a filter's demand on the body cannot be met. */
  private @Nullable Refusal refusal;

  FilterChain(HttpSettings settings, FilteredRequest request, ProxyExchange exchange) {
    this.request = request;
    this.exchange = exchange;
    this.routing = settings.routing();
    this.filters = settings.filters();
  }

  /** Goes on until there is a result. A filter that throws is a refusal too. */
  Result run() throws Refusal {
    state = State.RUNNING;
    try {
      Runnable first = continuation;
      continuation = null;
      if (first != null) {
        first.run();
      }
      while (response == null && refusal == null && waits == 0 && step()) {}
    } catch (RuntimeException | Error failure) {
      LOG.warn("A filter, condition or key failed on route {}", request.routeName(), failure);
      throw new Refusal(ProxyError.INTERNAL, "");
    } finally {
      state = state == State.RUNNING ? State.PAUSED : state;
    }
    if (refusal != null) {
      throw refusal;
    }
    if (response == null && waits > 0) {
      return Result.WAIT;
    }
    state = state == State.PAUSED ? State.DONE : state;
    return response == null ? Result.FORWARD : Result.RESPOND;
  }

  /** Returns false once there is nothing more to do. */
  private boolean step() throws Refusal {
    if (next < filters.size()) {
      saveFraming();
      filters.get(next++).apply(request);
      return true;
    }
    if (routing != null) {
      Destination found = routing.route(request.head, request);
      routing = null;
      filters = found == null ? List.of() : found.filters();
      next = 0;
      if (found != null) {
        request.setDestination(found);
      }
      return true;
    }
    if (framing != null) {
      framing.restore(request.head.headers());
    }
    request.applyRouteDefaults();
    if (callbacks != null) {
      callbacks.runBeforeForward((Backend) request.backend());
    }
    request.removeProxyCredentials();
    return false;
  }

  private Framing saveFraming() {
    framing = framing == null ? Framing.of(request.head.headers()) : framing;
    return framing;
  }

  private void reframe(Framing changed) {
    framing = changed;
    changed.restore(request.head.headers());
  }

  // For the filters.

  void requireRunning() {
    if (state != State.RUNNING) {
      throw new IllegalStateException("only a filter may do this, or what it passed to waitFor");
    }
  }

  void forEachFilterAhead(Consumer<Filter> visitor) {
    for (int index = next; index < filters.size(); index++) {
      visitor.accept(filters.get(index));
    }
    if (routing != null) {
      routing.stickyRoutes().filters().forEach(visitor);
    }
  }

  <T> void waitFor(CompletionStage<T> stage, Consumer<? super T> then) {
    requireRunning();
    if (stage instanceof CompletableFuture<T> future
        && stage.getClass() == CompletableFuture.class
        && future.isDone()) {
      then.accept(future.join());
      return;
    }
    waits++;
    stage.whenCompleteAsync(
        (result, failure) ->
            resume(
                () -> {
                  if (failure != null) {
                    throw new CompletionException(failure);
                  }
                  then.accept(result);
                }),
        request.channel().eventLoop());
  }

  private void resume(Runnable first) {
    if (state == State.PAUSED) {
      waits--;
      continuation = first;
      exchange.runFilters();
    }
  }

  void readBody(int limit, Consumer<Body> then) {
    RequestBodyFilters body = requireBodyFilters();
    try {
      waitFor(
          body.awaitEnd(limit, saveFraming()), ended -> reframe(body.lend(then, saveFraming())));
    } catch (Refusal tooLarge) {
      refusal = tooLarge;
    }
  }

  void transformBody(BodyTransformer transformer) {
    try {
      reframe(requireBodyFilters().add(transformer, saveFraming()));
    } catch (Refusal failed) {
      refusal = failed;
    }
  }

  private RequestBodyFilters requireBodyFilters() {
    requireRunning();
    if (bodyFilters == null) {
      bodyFilters =
          new RequestBodyFilters(request.head.headers(), exchange.body, request.channel().alloc());
    } else if (bodyFilters.isLent()) {
      throw new IllegalStateException("the body is being read; change it through that Body");
    }
    return bodyFilters;
  }

  /** Returns the headers of the response as it will be sent. */
  HttpHeaders respond(FullHttpResponse given) {
    if (state != State.RUNNING || response != null || given.status().code() < 200) {
      given.release();
      throw new IllegalStateException("a filter may give one final response, while it runs");
    }
    // The copy has its own headers, because an application may give one response to many clients.
    response = given.duplicate();
    return response.headers();
  }

  /** Null once the exchange has ended, when a callback would never run. */
  @Nullable Callbacks callbacks() {
    if (state == State.ENDED) {
      return null;
    }
    // A callback may read the request's headers after the exchange is done with them.
    Headers.keep(request.head.headers());
    callbacks = callbacks == null ? new Callbacks() : callbacks;
    return callbacks;
  }

  /** For what only a running filter may register. */
  Callbacks requireCallbacks() {
    requireRunning();
    return requireNonNull(callbacks());
  }

  // For the exchange.

  /** Null unless a filter has registered something. */
  @Nullable Callbacks registered() {
    return callbacks;
  }

  /** Null unless a filter reads or transforms the request's body. */
  @Nullable RequestBodyFilters bodyFilters() {
    return bodyFilters;
  }

  List<ResponseStep> responseSteps() {
    return callbacks == null ? List.of() : callbacks.responseSteps;
  }

  boolean hasFallback() {
    return callbacks != null && callbacks.fallback != null;
  }

  /** Makes the fallback the one filter that the next run applies. */
  void turnToFallback() {
    Callbacks all = requireNonNull(callbacks);
    filters = List.of(requireNonNull(all.fallback));
    all.fallback = null;
    next = 0;
    state = State.PAUSED;
  }

  /** The caller releases it. */
  FullHttpResponse takeResponse() {
    FullHttpResponse taken = requireNonNull(response);
    response = null;
    return taken;
  }

  /** Runs no more filters. */
  void stop() {
    state = state == State.ENDED ? state : State.DONE;
    routing = null;
    filters = List.of();
    if (response != null) {
      takeResponse().release();
    }
    if (bodyFilters != null) {
      bodyFilters.close();
    }
  }

  void beforeLastByte() {
    if (callbacks != null) {
      callbacks.runBeforeLastByte();
    }
  }

  void end() {
    state = State.ENDED;
    if (callbacks != null) {
      callbacks.runAtEnd();
    }
  }
}

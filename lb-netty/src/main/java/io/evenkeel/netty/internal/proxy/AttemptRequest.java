package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.http.exchange.UpstreamRequest;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.upstream.Attempt;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt's copy of a request's head, for the filters' hooks to change. */
final class AttemptRequest implements UpstreamRequest {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptRequest.class);

  private final Attempt attempt;
  private final String pool;
  private final Upstream upstream;
  private final int number;
  private final HttpRequest head;
  private final FilteredHeaders headers;

  private AttemptRequest(FilteredRequest request, Attempt attempt, int number) {
    this.attempt = attempt;
    this.pool = request.backend().pool().name();
    this.upstream = requireNonNull(attempt.lease()).upstream();
    this.number = number;
    this.head = Headers.copyOf(request.head);
    this.headers = new FilteredHeaders(head.headers());
  }

  /** The head to send on this attempt, which is the request's own if it has no hooks. */
  static HttpRequest headFor(FilteredRequest request, Attempt attempt) throws Refusal {
    int number = request.countSending();
    Callbacks callbacks = request.chain.registered();
    if (callbacks == null || callbacks.attemptHooks.isEmpty()) {
      return request.head;
    }
    AttemptRequest copy = new AttemptRequest(request, attempt, number);
    try {
      callbacks.attemptHooks.forEach(hook -> hook.accept(copy));
    } catch (RuntimeException | Error failure) {
      LOG.warn("A filter failed on an attempt of route {}", request.routeName(), failure);
      throw new Refusal(ProxyError.INTERNAL, "");
    }
    Framing.of(request.head.headers()).restore(copy.head.headers());
    request.headers().addClaimsOf(copy.headers);
    return copy.head;
  }

  @Override
  public String pool() {
    return pool;
  }

  @Override
  public Upstream upstream() {
    return upstream;
  }

  @Override
  public int number() {
    return number;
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
  public HttpHeaders headers() {
    return headers;
  }

  @Override
  public void onEnd(Consumer<Outcome> listener) {
    requireNonNull(listener);
    attempt.observe(
        outcome -> {
          try {
            listener.accept(outcome);
          } catch (RuntimeException | Error failure) {
            LOG.warn("A filter failed at the end of an attempt", failure);
          }
        });
  }
}

package io.evenkeel.netty.metrics;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.proxy.InternalExchange;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Micrometer observations of HTTP exchanges.
 *
 * <pre>{@code
 * HttpProxy.builder().filter(Tracing.filter(observationRegistry)).pool(pool).build();
 * }</pre>
 *
 * <p>The filter is thread-safe. The registry's handlers run on event loops, so they must not block.
 */
public final class Tracing {
  private Tracing() {}

  /**
   * A filter that observes each exchange as {@code evenkeel.http.server}, which continues the
   * client's trace, and within that as {@code evenkeel.http.client}, whose context a tracer writes
   * into the request for the upstream. Make it the first filter. No scope is opened, since one
   * event loop interleaves many exchanges.
   */
  public static Filter filter(ObservationRegistry registry) {
    requireNonNull(registry);
    return exchange -> {
      if (!registry.isNoop() && exchange instanceof InternalExchange observable) {
        Observation server =
            Observation.start("evenkeel.http.server", () -> receiving(exchange), registry);
        AtomicReference<Observation> client = new AtomicReference<>(Observation.NOOP);
        // Register before the second start, so the first is stopped even if a handler throws.
        observable.observe(
            access -> {
              try {
                stop(requireNonNull(client.get()), access);
              } finally {
                stop(server, access);
              }
            });
        client.set(
            Observation.createNotStarted("evenkeel.http.client", () -> sending(exchange), registry)
                .parentObservation(server)
                .start());
      }
    };
  }

  private static ReceiverContext<HttpHeaders> receiving(Exchange exchange) {
    ReceiverContext<HttpHeaders> context =
        new ReceiverContext<>((headers, name) -> headers.get(name), Kind.SERVER);
    context.setCarrier(exchange.headers());
    return context;
  }

  private static SenderContext<HttpHeaders> sending(Exchange exchange) {
    SenderContext<HttpHeaders> context =
        new SenderContext<>(
            (headers, name, value) -> requireNonNull(headers).set(name, value), Kind.CLIENT);
    context.setCarrier(exchange.headers());
    return context;
  }

  /**
   * Tags and stops an observation. Low-cardinality values may become meter tags, so nothing that a
   * client chooses is among them.
   */
  private static void stop(Observation observation, Access access) {
    observation
        .contextualName("proxy " + access.route())
        .lowCardinalityKeyValue("route", access.route())
        .lowCardinalityKeyValue("status", StatusClass.NAMES.get(StatusClass.of(access)))
        .lowCardinalityKeyValue("failure", access.failure().orElse("none"))
        .highCardinalityKeyValue("http.request.method", access.method().orElse(""))
        .highCardinalityKeyValue("url.path", access.target().orElse("").split("\\?", 2)[0])
        .highCardinalityKeyValue("attempts", Integer.toString(access.attempts()));
    access
        .status()
        .ifPresent(
            code ->
                observation.highCardinalityKeyValue(
                    "http.response.status_code", Integer.toString(code)));
    access
        .upstream()
        .ifPresent(last -> observation.highCardinalityKeyValue("upstream", last.authority()));
    access.failure().ifPresent(cause -> observation.error(new ExchangeFailure(cause)));
    observation.stop();
  }

  /** Marks a span as failed. Any client can cause one, so it has no stack trace. */
  private static final class ExchangeFailure extends Exception {
    ExchangeFailure(String cause) {
      super(cause, null, false, false);
    }
  }
}

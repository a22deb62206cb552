package io.evenkeel.netty.metrics;

import io.evenkeel.core.metrics.internal.Meters;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.channel.ClientRefusal;
import io.evenkeel.netty.internal.message.ProxyError;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Counts why requests failed, and why this process's listeners turned clients away.
 *
 * <pre>{@code
 * FailureMetrics failures = FailureMetrics.create();
 * failures.bindTo(registry);
 * HttpProxy.builder().pool(pool).accessListener(failures.listener()).build();
 * }</pre>
 *
 * <p>One serves all the proxies of a registry. Thread-safe.
 */
public final class FailureMetrics implements MeterBinder, AutoCloseable {
  private final Map<String, LongAdder> byWord =
      Stream.concat(Stream.of(ProxyError.values()).map(ProxyError::word), Stream.of("cancelled"))
          .distinct()
          .collect(Collectors.toUnmodifiableMap(word -> word, word -> new LongAdder()));
  private final Queue<Meters> bound = new ConcurrentLinkedQueue<>();

  private FailureMetrics() {}

  /** Starts with no failure counted. */
  public static FailureMetrics create() {
    return new FailureMetrics();
  }

  /** Give this to each proxy's builder. */
  public AccessListener listener() {
    return access -> access.failure().map(byWord::get).ifPresent(LongAdder::increment);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    bound.add(Meters.bind(registry, FailureMetrics.class, "proxy", Tags.empty(), this::define));
  }

  private void define(Meters meters) {
    byWord.forEach(
        (word, count) ->
            meters.counter(
                "failures",
                "Exchanges and connections that the proxy refused or cut",
                count::sum,
                "reason",
                word));
    for (ClientRefusal refusal : ClientRefusal.values()) {
      meters.counter(
          "refused.clients",
          "Clients turned away before their first request",
          refusal::count,
          "reason",
          refusal.name().toLowerCase(Locale.ROOT));
    }
  }

  /** Removes the meters from every registry. */
  @Override
  public void close() {
    for (Meters meters; (meters = bound.poll()) != null; ) {
      meters.remove();
    }
  }
}

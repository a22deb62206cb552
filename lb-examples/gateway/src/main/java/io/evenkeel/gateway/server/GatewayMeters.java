package io.evenkeel.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.evenkeel.gateway.config.Certificate;
import io.evenkeel.gateway.log.AccessLog;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.metrics.BackendMetrics;
import io.evenkeel.netty.metrics.FailureMetrics;
import io.evenkeel.netty.metrics.MemoryMetrics;
import io.evenkeel.netty.metrics.PrometheusRoutes;
import io.evenkeel.netty.metrics.ProxyMetrics;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.ClassLoaderMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.output.WriterOutputStream;

/** The registry behind {@code /metrics}. What stays through a reload keeps its counts. */
final class GatewayMeters implements AutoCloseable {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JvmGcMetrics collections = new JvmGcMetrics();
  private final MemoryMetrics memory = MemoryMetrics.of(MemoryBudget.shared());
  final FailureMetrics failures = FailureMetrics.create();
  private final MultiGauge certificates =
      MultiGauge.builder("evenkeel.certificate.remaining")
          .baseUnit("seconds")
          .description("Time until the certificate expires")
          .register(registry);
  private final PrometheusRoutes routes = PrometheusRoutes.create();
  private final Map<Backend, BackendMetrics> backends = new HashMap<>();
  private final Map<String, ProxyMetrics> proxies = new HashMap<>();
  private boolean perUpstream;

  GatewayMeters(AccessLog accessLog) {
    List.<MeterBinder>of(
            memory,
            failures,
            collections,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ClassLoaderMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
    // Micrometer's own processor meters have names that Prometheus's linter refuses.
    FunctionCounter.builder("process.cpu", ProcessHandle.current(), GatewayMeters::cpuSeconds)
        .baseUnit("seconds")
        .description("Processor time used")
        .register(registry);
    FunctionCounter.builder("evenkeel.access.log.dropped", accessLog, log -> (double) log.dropped())
        .description("Lines lost to a full queue or a failed write")
        .register(registry);
  }

  private static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
  }

  void followPools(Collection<Backend> current, boolean perUpstream) {
    retain(backends, perUpstream == this.perUpstream ? current : List.of(), BackendMetrics::close);
    this.perUpstream = perUpstream;
    for (Backend backend : current) {
      backends.computeIfAbsent(
          backend,
          key -> bound(perUpstream ? BackendMetrics.of(key) : BackendMetrics.totalsOf(key)));
    }
  }

  /** Of several with one subject, the first to expire counts. */
  void followCertificates(List<Certificate> current) {
    Map<String, Long> ends =
        current.stream()
            .collect(
                toMap(Certificate::subject, each -> each.expires().getEpochSecond(), Math::min));
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    ends.forEach(
        (subject, end) ->
            rows.add(
                MultiGauge.Row.of(
                    Tags.of("subject", subject), () -> end - Instant.now().getEpochSecond())));
    certificates.register(rows, true);
  }

  AccessListener listener(String name) {
    ProxyMetrics metrics = proxies.computeIfAbsent(name, ProxyMetrics::named);
    routes.add(metrics);
    return metrics.listener();
  }

  void retainListeners(Collection<String> names) {
    retain(proxies, names, ProxyMetrics::close);
  }

  private <T extends MeterBinder> T bound(T binder) {
    binder.bindTo(registry);
    return binder;
  }

  private static <K, V> void retain(Map<K, V> binders, Collection<K> kept, Consumer<V> close) {
    List.copyOf(binders.keySet()).stream()
        .filter(key -> !kept.contains(key))
        .map(binders::remove)
        .forEach(close);
  }

  /** Unlike the other methods, this may be called on any thread. */
  void scrape(Writer page) throws IOException {
    OutputStream bytes = WriterOutputStream.builder().setWriter(page).setCharset(UTF_8).get();
    registry.scrape(bytes);
    bytes.flush();
    routes.writeTo(page);
  }

  @Override
  public void close() {
    followPools(List.of(), perUpstream);
    retainListeners(List.of());
    memory.close();
    failures.close();
    collections.close();
    registry.close();
  }
}

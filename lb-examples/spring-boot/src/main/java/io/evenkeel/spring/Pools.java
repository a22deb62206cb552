package io.evenkeel.spring;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.jdk.BalancedHttpClient;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.health.HttpProbe;
import io.netty.channel.EventLoopGroup;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.context.SmartLifecycle;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** The configured pools, by name. Once stopped they cannot start again. Thread-safe. */
final class Pools implements SmartLifecycle, AutoCloseable {
  private record Entry(EvenkeelProperties.Pool settings, Backend backend) {}

  /** Each client has one pool, whose own name may not be fit for a URI. */
  private static final String HOST = "pool";

  private final Map<String, Entry> entries = new TreeMap<>();
  private volatile boolean running;
  private volatile boolean closed;

  Pools(Map<String, EvenkeelProperties.Pool> pools, EventLoopGroup loops) {
    pools.forEach(
        (name, settings) -> {
          try {
            entries.put(name, new Entry(settings, open(name, settings, loops)));
          } catch (IllegalArgumentException wrong) {
            close();
            throw new IllegalArgumentException(
                "evenkeel.pools." + name + ": " + wrong.getMessage(), wrong);
          }
        });
  }

  private static Backend open(String name, EvenkeelProperties.Pool settings, EventLoopGroup loops) {
    if (settings.upstreams().isEmpty()) {
      throw new IllegalArgumentException("there are no upstreams");
    }
    Dialer dialer = Dialer.builder().connectTimeout(settings.connectTimeout()).build();
    UpstreamPool.Builder pool =
        UpstreamPool.builder(name)
            .upstreams(settings.upstreams().stream().map(Upstream::of).toList())
            .balancer(settings.balancer().balancer())
            .scheduler(loops);
    if (settings.healthPath() != null) {
      HttpProbe probe = HttpProbe.builder().dialer(dialer).path(settings.healthPath()).build(loops);
      pool.healthCheck(
          HealthCheck.builder()
              .interval(settings.healthInterval())
              .timeout(settings.healthTimeout())
              .build(probe));
    }
    return Backend.builder()
        .dialer(dialer)
        .responseTimeout(settings.responseTimeout())
        .build(pool.build());
  }

  Backend backend(String name) {
    return entry(name).backend;
  }

  List<Backend> backends() {
    return entries.values().stream().map(Entry::backend).toList();
  }

  /** A client whose every request goes to a member of the pool. Give it paths, not whole URIs. */
  RestClient restClient(String name, RestClient.Builder builder) {
    Entry entry = entry(name);
    HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(entry.settings.connectTimeout())
            .build();
    JdkClientHttpRequestFactory requests =
        new JdkClientHttpRequestFactory(BalancedHttpClient.of(http, HOST, entry.backend.pool()));
    requests.setReadTimeout(entry.settings.responseTimeout());
    return builder.clone().baseUrl("http://" + HOST).requestFactory(requests).build();
  }

  private Entry entry(String name) {
    Entry entry = entries.get(name);
    if (entry == null) {
      throw new IllegalArgumentException(
          "evenkeel.pools has no pool \"" + name + "\", only " + entries.keySet());
    }
    return entry;
  }

  /** Waits for the first probes, so that no server opens before it is known who can serve. */
  @Override
  public void start() {
    if (closed) {
      throw new IllegalStateException("the pools are closed, and cannot start again");
    }
    backends().forEach(backend -> backend.pool().ready().toCompletableFuture().join());
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    close();
  }

  /** Spring calls this too, and this alone if the application fails to start. */
  @Override
  public void close() {
    closed = true;
    for (Backend backend : backends()) {
      backend.close();
      backend.pool().close();
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Spring's test framework pauses a cached context, and would later start closed pools. */
  @Override
  public boolean isPauseable() {
    return false;
  }

  /** Stops after both servers, and just before Reactor Netty's loops, whose phase is 0. */
  @Override
  public int getPhase() {
    return 1;
  }
}

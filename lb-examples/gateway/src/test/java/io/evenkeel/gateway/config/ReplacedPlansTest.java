package io.evenkeel.gateway.config;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.head;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A reload lets the garbage collector have the configuration that it replaced. */
class ReplacedPlansTest {
  /** Each version has a rate limit and a second pool that the next one drops. */
  private static final String FILE =
      """
      listeners:
        - bind: 127.0.0.1:0
          filters: [request-id, rate-limit: {requests: 10%1$d}]
          routes: [{match: {path-prefix: /passing}, pool: passing%1$d}]
          pool: app
        - {bind: "127.0.0.1:0", protocol: tcp, pool: app}
      pools:
        app:
          upstreams: ["%2$s"]
          warm-connections: 1
          timeouts: {idle: 1h}
          health-check: {path: /, interval: 1h}
        passing%1$d: {upstreams: ["%2$s"]}
      admin: {bind: "127.0.0.1:0"}
      access-log: access.jsonl
      shutdown-grace: 1ms
      """;

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private final Origin origin = rig.origin().answering("hello");
  private final Map<String, WeakReference<Object>> watched = new LinkedHashMap<>();
  private volatile int version;

  @Test
  void openConnectionsKeepNoneAlive() {
    String name = folder.resolve("gateway.yaml").toString();
    Gateway gateway =
        rig.own(
            Gateway.start(
                () -> ConfigFile.parse(name, FILE.formatted(version, origin.upstream())),
                Transport.best(),
                1));
    List<Wire> clients = new ArrayList<>();
    for (int next = 1; next <= 3; next++) {
      for (String address : gateway.addresses()) {
        clients.add(connect(address)); // This one stays silent until the end.
        Wire client = connect(address);
        assertThat(client.ask("GET /").body).isEqualTo("hello");
        assertThat(client.ask("GET /passing").body).isEqualTo("hello");
        clients.add(client);
      }
      connect(gateway.adminAddress())
          .send(head("GET /metrics HTTP/1.1", "Host: 127.0.0.1"))
          .message();
      watchConfigurationOf(gateway);
      version = next;
      get(gateway.reload());
    }

    eventually(
        () -> {
          System.gc();
          assertThat(watched.keySet())
              .filteredOn(part -> !watched.get(part).refersTo(null))
              .isEmpty();
        });
    clients.forEach(client -> assertThat(client.ask("GET /").body).isEqualTo("hello"));
  }

  private Wire connect(String address) {
    return rig.connect(Integer.parseInt(address.substring(address.indexOf(':') + 1)));
  }

  /** Watches the plan, and also what was built from it and could outlive it. */
  private void watchConfigurationOf(Gateway gateway) {
    GatewayPlan plan = (GatewayPlan) field(gateway, "plan");
    Parts parts = (Parts) field(gateway, "parts");
    watch("plan", plan);
    watch("dropped backend", parts.backend("passing" + version));
    ((Map<?, ?>) field(parts, "kept")).values().forEach(limiter -> watch("limiter", limiter));
    for (ListenerPlan listener : plan.listeners()) {
      watch("listener " + listener.summary(), listener);
      watch("ingress of " + listener.summary(), field(listener, "proxy.ingress"));
    }
    FilterPlan requestId =
        (FilterPlan) ((List<?>) field(plan.listeners().get(0), "rules.filters")).get(0);
    watch("filter", requestId.maker().apply(parts, "").get(0));
    for (PoolPlan pool : plan.pools()) {
      watch("pool " + pool.name(), pool);
      watch("upstream list of " + pool.name(), pool.upstreams);
    }
  }

  private void watch(String name, Object part) {
    watched.put("version " + version + ": " + name, new WeakReference<>(part));
  }

  private static Object field(Object owner, String path) {
    return assertThat(owner).extracting(path).actual();
  }
}

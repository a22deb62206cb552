package io.evenkeel.spring;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Origins for both pools of application.yaml, and the arguments that put them there. */
final class Upstreams implements AutoCloseable {
  volatile boolean ordersHealthy = true;
  final Origin a = Origin.on("127.0.0.1", 0).answering(request -> order("a", request));
  final Origin b = Origin.on("127.0.0.1", 0).answering(request -> order("b", request));
  final Origin catalog = Origin.on("127.0.0.1", 0);

  private String order(String name, Message request) {
    return ordersHealthy
        ? Wire.ok(name + " has " + request.target())
        : Wire.head("HTTP/1.1 503 Unavailable", "Content-Length: 0");
  }

  /** Each setting is {@code key=value}, and replaces any of the same key. */
  String[] arguments(String... settings) {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("spring.main.banner-mode", "off");
    all.put("spring.reactor.netty.shutdown-quiet-period", "0s");
    all.put("server.port", "0");
    all.put("evenkeel.proxy.port", "0");
    all.put("evenkeel.pools.orders.upstreams", a.upstream() + "," + b.upstream());
    all.put("evenkeel.pools.catalog.upstreams", catalog.upstream().authority());
    // A JVM that is still loading its classes on a busy machine can miss the usual ones.
    all.put("evenkeel.pools.orders.health-timeout", "1m");
    all.put("evenkeel.pools.orders.connect-timeout", "1m");
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      all.put(parts[0], parts[1]);
    }
    return all.entrySet().stream().map(it -> "--" + it).toArray(String[]::new);
  }

  static Message get(int port, String target) {
    try (Wire client = Wire.to(port)) {
      return client.ask("GET " + target);
    }
  }

  @Override
  public void close() throws IOException {
    a.close();
    b.close();
    catalog.close();
  }
}

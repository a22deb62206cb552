package io.evenkeel.embedding.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.embedding.gateway.ShopGateway;
import io.evenkeel.netty.transport.Transport;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

final class GatewayDemo {
  private GatewayDemo() {}

  static void run() throws IOException, InterruptedException {
    MeterRegistry registry = new SimpleMeterRegistry();
    String token = UUID.randomUUID().toString();
    EventLoopGroup group = Transport.best().newEventLoopGroup(1);
    try (var a = new WebStandIn("orders-a");
        var b = new WebStandIn("orders-b");
        var c = new WebStandIn("catalog-a");
        var orders =
            UpstreamPool.builder("orders").upstreams(List.of(a.upstream, b.upstream)).build();
        var catalog = UpstreamPool.builder("catalog").upstreams(List.of(c.upstream)).build()) {
      Channel listener =
          new ShopGateway(orders, catalog, registry)
              .bind(
                  group,
                  WebStandIn.ANY_PORT,
                  it -> Optional.of("user-1").filter(user -> it.equals(token)));
      int port = ((InetSocketAddress) listener.localAddress()).getPort();
      HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      for (String path : List.of("/orders/1", "/orders/2", "/catalog")) {
        System.out.println(path + ": " + get(http, port, path, token));
      }
      System.out.println("/orders/1 with a wrong token: " + get(http, port, "/orders/1", "wrong"));
      for (String pool : List.of("orders", "catalog")) {
        var served =
            registry.get("evenkeel.pool.requests").tags("pool", pool, "outcome", "success");
        System.out.printf(
            "evenkeel.pool.requests of %s: %.0f%n", pool, served.functionCounter().count());
      }
    } finally {
      group.shutdownGracefully(0, 5, SECONDS).sync();
    }
  }

  private static String get(HttpClient http, int port, String path, String token)
      throws IOException, InterruptedException {
    var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    var response =
        http.send(
            request.header("authorization", "Bearer " + token).build(), BodyHandlers.ofString());
    return (response.statusCode() + " " + response.body()).strip();
  }
}

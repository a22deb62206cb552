package io.evenkeel.embedding.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.embedding.gateway.ShopGateway;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

final class GatewayDemo {
  private GatewayDemo() {}

  static void run() throws Exception {
    Path folder = Files.createTempDirectory("shop");
    EventLoopGroup group = Transport.best().newEventLoopGroup(1);
    try (var orders = new WebStandIn("orders");
        var cache = new WebStandIn("catalog-cache");
        var live = backendOf("orders", orders.upstream);
        var spare = backendOf("catalog-cache", cache.upstream);
        var down = backendOf("down")) {
      Credentials credentials = new Credentials(folder);
      var services = new ShopGateway.Services(live, live, down, down, spare, down);
      Channel listener =
          new ShopGateway(
                  services, credentials.tls, credentials.loginKeys, credentials.webhookSecret)
              .bind(group, WebStandIn.ANY_PORT);
      URI gateway =
          URI.create(
              "https://127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort());
      HttpClient http = credentials.client(HttpClient.Version.HTTP_2);
      String token = credentials.bearer("user-1");
      System.out.println(
          "Own orders: " + get(http, gateway.resolve("/users/user-1/orders"), token));
      System.out.println(
          "Another's orders: " + get(http, gateway.resolve("/users/user-2/orders"), token));
      System.out.println(
          "With a wrong token: " + get(http, gateway.resolve("/users/user-1/orders"), "Bearer x"));
      System.out.println(
          "The catalog, which is down: " + get(http, gateway.resolve("/catalog"), token));
    } finally {
      group.shutdownGracefully(0, 5, SECONDS).sync();
      for (String name : List.of("shop.pem", "keys.json", "")) {
        Files.deleteIfExists(folder.resolve(name));
      }
    }
  }

  private static Backend backendOf(String name, Upstream... upstreams) {
    return Backend.of(UpstreamPool.builder(name).upstreams(List.of(upstreams)).build());
  }

  private static String get(HttpClient http, URI uri, String token)
      throws IOException, InterruptedException {
    var response =
        http.send(
            HttpRequest.newBuilder(uri).header("authorization", token).build(),
            BodyHandlers.ofString());
    return (response.statusCode() + " " + response.body()).strip();
  }
}

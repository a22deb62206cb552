package io.evenkeel.embedding.demo;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.jdk.BalancedHttpClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;

final class ClientDemo {
  private ClientDemo() {}

  static void run() throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(URI.create("http://orders/1")).build();

    try (var a = new WebStandIn("a");
        var pool = UpstreamPool.builder("orders").upstreams(List.of(a.upstream)).build()) {
      HttpClient client = BalancedHttpClient.of(HttpClient.newHttpClient(), pool);
      try (var b = new WebStandIn("b")) {
        pool.update(List.of(a.upstream, b.upstream));
        for (int sent = 0; sent < 4; sent++) {
          System.out.println(
              "with both up: " + client.send(request, BodyHandlers.ofString()).body());
        }
      }
      for (int sent = 0; sent < 4; sent++) {
        System.out.println(
            "with b down: " + client.sendAsync(request, BodyHandlers.ofString()).join().body());
      }
    }
  }
}

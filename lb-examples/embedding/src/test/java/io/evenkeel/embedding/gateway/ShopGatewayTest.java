package io.evenkeel.embedding.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShopGatewayTest {
  private static final String TOKEN = "Authorization: Bearer good";

  private final EventLoopGroup group = Transport.best().newEventLoopGroup(1);
  private final MeterRegistry registry = new SimpleMeterRegistry();
  @AutoClose private final Origin orders = Origin.on("127.0.0.1", 0).answering("orders");
  @AutoClose private final Origin catalog = Origin.on("127.0.0.1", 0).answering("catalog");
  @AutoClose private Wire client;

  @BeforeEach
  void start() {
    Channel listener =
        new ShopGateway(pool("orders", orders), pool("catalog", catalog), registry)
            .bind(
                group,
                new InetSocketAddress("127.0.0.1", 0),
                token -> Optional.ofNullable(Map.of("good", "user-1").get(token)));
    client = Wire.to(((InetSocketAddress) listener.localAddress()).getPort());
  }

  @AfterEach
  void stop() {
    group.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
  }

  @Test
  void routesByPath() {
    assertThat(client.ask("GET /orders/1", TOKEN).body).isEqualTo("orders");
    assertThat(client.ask("GET /catalog", TOKEN).body).isEqualTo("catalog");
    assertThat(client.ask("GET /other", TOKEN).status()).isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"X-User: admin", "Connection: x-user"})
  void upstreamsGetTheTrueUserAndNotTheToken(String trick) {
    client.ask("GET /orders", TOKEN, trick);
    assertThat(orders.requests.get(0).all("x-user")).containsExactly("user-1");
    assertThat(orders.requests.get(0).all("authorization")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"X-User: admin", "Authorization: Bearer bad", "Authorization: Digest good"})
  void refusesStrangers(String field) {
    Message refusal = client.ask("GET /orders", field);
    assertThat(refusal.status()).isEqualTo(401);
    assertThat(refusal.get("www-authenticate")).isEqualTo("Bearer");
    assertThat(orders.requests).isEmpty();
  }

  @Test
  void aTokenCoversOneRequestOfAPipeline() {
    String known = Wire.request("GET /orders", TOKEN);
    client.send(known + Wire.request("GET /orders") + known);
    assertThat(List.of(client.message(), client.message(), client.message()))
        .extracting(Message::status)
        .containsExactly(200, 401, 200);
  }

  @Test
  void countsByRouteAndByPool() {
    client.ask("GET /orders", TOKEN);
    client.ask("GET /orders", TOKEN);
    client.ask("GET /catalog", TOKEN);
    eventually(
        () -> {
          assertThat(count("evenkeel.http.requests", "route", "orders", "status", "2xx"))
              .isEqualTo(2);
          assertThat(count("evenkeel.pool.requests", "pool", "catalog", "outcome", "success"))
              .isEqualTo(1);
        });
  }

  private double count(String name, String... tags) {
    return registry.get(name).tags(tags).meter().measure().iterator().next().getValue();
  }

  private static UpstreamPool pool(String name, Origin origin) {
    return UpstreamPool.builder(name).upstreams(List.of(origin.upstream())).build();
  }
}

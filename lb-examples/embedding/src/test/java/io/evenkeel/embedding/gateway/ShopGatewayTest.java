package io.evenkeel.embedding.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.embedding.demo.Credentials;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.filter.Jwt;
import io.evenkeel.netty.http.testing.FilterTester;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(HttpClient.Version.class)
class ShopGatewayTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin orders = rig.origin().answering("orders");
  private final Origin canary = rig.origin().answering("canary");
  private final Origin catalog = rig.origin().answering("catalog");
  private final Origin next = rig.origin().answering("next");
  private final Origin cache = rig.origin().answering("cache");
  private final Origin payments = rig.origin().answering("paid");

  @Parameter HttpClient.Version version;
  private Credentials credentials;
  private HttpClient http;
  private URI gateway;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    credentials = new Credentials(folder);
    http = credentials.client(version);
    var services =
        new ShopGateway.Services(
            backend(orders),
            backend(canary),
            backend(catalog),
            backend(next),
            backend(cache),
            backend(payments));
    Channel listener =
        new ShopGateway(services, credentials.tls, credentials.loginKeys, credentials.webhookSecret)
            .bind(rig.group(), new InetSocketAddress("127.0.0.1", 0));
    gateway =
        URI.create("https://127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort());
  }

  private Backend backend(Origin origin) {
    return rig.own(Backend.of(rig.pool(origin.upstream())));
  }

  private HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(gateway.resolve(path)).header("origin", "https://shop.test");
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString());
    assertThat(response.version()).isEqualTo(version);
    assertThat(response.headers().firstValue("access-control-allow-origin"))
        .contains("https://shop.test");
    return response;
  }

  private HttpResponse<String> ordersOf(String owner, String user) throws Exception {
    return send(
        to("/users/" + owner + "/orders/1")
            .header("authorization", credentials.bearer(user))
            .header("x-user", "admin"));
  }

  @Test
  void usersSeeOnlyTheirOwnOrders() throws Exception {
    assertThat(ordersOf("u1", "u1").statusCode()).isEqualTo(200);
    Message forwarded =
        Stream.concat(orders.requests.stream(), canary.requests.stream()).findAny().orElseThrow();
    assertThat(forwarded.target()).isEqualTo("/orders/1");
    assertThat(forwarded.all("x-user")).containsExactly("u1");
    assertThat(ordersOf("u2", "u1").body())
        .startsWith("{\"error\": \"forbidden\", \"request\": \"");
  }

  @Test
  void strangersGetJsonButTheirPreflightsPass() throws Exception {
    HttpResponse<String> refusal = send(to("/users/u1/orders"));
    assertThat(refusal.statusCode()).isEqualTo(401);
    assertThat(refusal.headers().firstValue("content-type")).contains("application/json");
    var preflight =
        to("/users/u1/orders")
            .method("OPTIONS", BodyPublishers.noBody())
            .header("access-control-request-method", "PUT");
    assertThat(send(preflight).statusCode()).isEqualTo(204);
  }

  @Test
  void eachUserHasALimitAndKeepsASideOfTheCanary() throws Exception {
    Set<String> answers = new HashSet<>();
    for (int count = 0; count < 40 && !answers.contains("429"); count++) {
      HttpResponse<String> response = ordersOf("u1", "u1");
      answers.add(response.statusCode() == 200 ? response.body() : "" + response.statusCode());
    }
    assertThat(answers).hasSize(2).contains("429");
    for (int user = 2; user < 40; user++) {
      assertThat(ordersOf("u" + user, "u" + user).statusCode()).isEqualTo(200);
    }
    assertThat(canary.requests).isNotEmpty();
    assertThat(orders.requests).isNotEmpty();
  }

  @Test
  void onlyASignedWebhookPasses() throws Exception {
    String signature = ShopGateway.signature(credentials.webhookSecret, "{}".getBytes(UTF_8));
    assertThat(
            send(to("/hooks/payments")
                    .header("x-signature", signature)
                    .POST(BodyPublishers.ofString("{}")))
                .body())
        .isEqualTo("paid");
    assertThat(
            send(to("/hooks/payments")
                    .header("x-signature", signature)
                    .POST(BodyPublishers.ofString("{ }")))
                .statusCode())
        .isEqualTo(401);
    assertThat(payments.requests).extracting(it -> it.body).containsExactly("{}");
  }

  @Test
  void theCatalogIsMirroredAndFallsBackToItsCache() throws Exception {
    assertThat(send(to("/catalog/1")).body()).isEqualTo("catalog");
    eventually(
        () -> assertThat(next.requests).extracting(Message::target).containsExactly("/catalog/1"));
    catalog.close();
    assertThat(send(to("/catalog/2")).body()).isEqualTo("cache");
  }

  @Test
  void aFilterCanBeTestedAlone() {
    FilterTester asUser =
        FilterTester.of(ShopGateway::requireOwner)
            .routePath("/{user}")
            .attribute(Jwt.CLAIMS, Map.of("sub", "u1"));
    assertThat(asUser.send("GET", "/u1").forwarded()).isPresent();
    assertThat(asUser.send("GET", "/u2").status()).isEqualTo(403);
  }
}

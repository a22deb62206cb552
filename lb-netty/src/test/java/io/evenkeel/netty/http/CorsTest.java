package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.ok;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Cors;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class CorsTest extends FeatureTest {
  private static final String APP = "Origin: https://app.test";
  private static final String ASKS_PUT = "Access-Control-Request-Method: PUT";
  private static final String GRANT = "access-control-allow-origin";
  private static final Filter LOGIN =
      exchange -> exchange.refuse(HttpResponseStatus.UNAUTHORIZED, "");

  private final Cors.Builder cors =
      Cors.builder(List.of("https://App.test:443/", "https://*.shop.test"));

  @Test
  void aPreflightIsAnsweredBeforeALoginThatIsListedFirst() {
    Wire client = start(LOGIN, cors.credentials(true).build());
    Message answer =
        client.ask("OPTIONS /", APP, ASKS_PUT, "Access-Control-Request-Headers: authorization");
    assertThat(answer.status()).isEqualTo(204);
    assertThat(answer.get(GRANT)).isEqualTo("https://app.test");
    assertThat(answer.get("access-control-allow-methods")).isEqualTo("PUT");
    assertThat(answer.get("access-control-allow-headers")).isEqualTo("authorization");
    assertThat(answer.get("access-control-allow-credentials")).isEqualTo("true");

    Message refusal = client.ask("PUT /", APP);
    assertThat(refusal.status()).isEqualTo(401);
    assertThat(refusal.get(GRANT)).isEqualTo("https://app.test");
    assertThat(client.ask("OPTIONS /", APP).status()).as("no preflight").isEqualTo(401);
  }

  @Test
  void aRoutesPolicyComesBeforeTheProxysLoginAndFindsItsPreflights() {
    settings.route(
        Route.builder()
            .path("/a/{id}")
            .method("PUT")
            .header("x-v", "2")
            .filter(cors.build())
            .build());
    Wire client = start(LOGIN);
    assertThat(client.ask("OPTIONS /a/1", APP, ASKS_PUT).status()).isEqualTo(204);
    assertThat(client.ask("PUT /a/1", APP, "X-V: 2").get(GRANT)).isEqualTo("https://app.test");
    assertThat(client.ask("PUT /a/1", APP).get(GRANT)).isNull();
    assertThat(client.ask("OPTIONS /b", APP, ASKS_PUT).status()).isEqualTo(401);
  }

  @Test
  void onlyListedOriginsAreGrantedWhateverTheUpstreamSays() {
    origin.answering(any -> ok("a", "Access-Control-Allow-Origin: *"));
    Wire client = start(cors.exposeHeaders(List.of("x-total")).build());
    Message granted = client.ask("GET /", "Origin: https://eu.shop.test");
    assertThat(granted.get(GRANT)).isEqualTo("https://eu.shop.test");
    assertThat(granted.get("access-control-expose-headers")).isEqualTo("x-total");
    for (String other :
        List.of(
            "https://shop.test",
            "http://app.test",
            "https://app.test.evil.test",
            "https://evil/.shop.test",
            "null")) {
      Message response = client.ask("GET /", "Origin: " + other);
      assertThat(response.get(GRANT)).as(other).isNull();
      assertThat(response.get("vary")).isEqualTo("Origin");
      assertThat(client.ask("OPTIONS /", "Origin: " + other, ASKS_PUT).status()).isEqualTo(403);
    }
  }

  @Test
  void listsOfMethodsAndHeadersAreEnforced() {
    Wire client = start(cors.methods(List.of("get", "put")).headers(List.of("X-A")).build());
    assertThat(
            client.ask("OPTIONS /", APP, ASKS_PUT, "Access-Control-Request-Headers: x-a").status())
        .isEqualTo(204);
    assertThat(
            client
                .ask("OPTIONS /", APP, ASKS_PUT, "Access-Control-Request-Headers: x-a,x-b")
                .status())
        .isEqualTo(403);
    assertThat(client.ask("OPTIONS /", APP, "Access-Control-Request-Method: DELETE").status())
        .isEqualTo(403);
  }

  @Test
  void everybodyIsGrantedWithAStarAndNeverWithCredentials() {
    origin.answering("a");
    assertThat(start(Cors.builder(List.of("*")).build()).ask("GET /").get(GRANT)).isEqualTo("*");
    assertThatThrownBy(() -> Cors.builder(List.of("*")).credentials(true))
        .hasMessageContaining("credentials");
    assertThatThrownBy(() -> Cors.builder(List.of("app.test")))
        .hasMessageContaining("not an origin");
  }
}

package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteTest {
  @RegisterExtension final Rig rig = new Rig();

  private Message ask(Route.Builder route, String raw) {
    Route built = route.to(rig.pool(rig.origin().answering("a").upstream()));
    return rig.connect(rig.serve(HttpProxy.builder().route(built).build().initializer()))
        .send(raw)
        .message();
  }

  @ParameterizedTest
  @CsvSource({
    "/v1, /v1, 200",
    "/v1, /v1/x, 200",
    "/v1/, /v1?q=/../, 200",
    "/v1, //v1;a=b/x, 200",
    "/v1, /%76%31/x, 200",
    "/v1, /v1/a..b/.c/..., 200",
    "/v1, /v1/100%, 200",
    "/, /anything, 200",
    "/caf\u00e9, /caf%C3%A9/x, 200",
    "/v1, http://a/v1/x, 200",
    "/v1, /v10, 404",
    "/v1, /V1, 404",
    "/v1, /v1%2Fx, 404",
    "/v1/x, /v1, 404",
    "/v1, /x/v1, 404",
    "/v1, /v1/../x, 400",
    "/v1, /x/., 400",
    "/v1, /x/%2e%2E/v1, 400",
    "/v1, /x%2F../v1, 400",
    "/v1, /x/..%2fv1, 400",
    "/v1, /x/..;a/v1, 400",
    "/v1, /x\\..\\v1, 400",
    "/v1, /x#/../v1, 400"
  })
  void aPathPrefixMatchesWholeDecodedSegments(String prefix, String target, int status) {
    assertThat(ask(Route.builder().pathPrefix(prefix), request("GET " + target)).status())
        .isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "api.test, API.Test:8443, 200", "Api.Test, api.test., 200", "*.api.test, a.b.api.test, 200",
    "[::1], [::1]:80, 200", "*.api.test, api.test, 404", "*.api.test, notapi.test, 404",
    "api.test, a.api.test, 404"
  })
  void aHostMatchesWhateverItsCaseAndPort(String pattern, String host, int status) {
    assertThat(ask(Route.builder().host(pattern), head("GET / HTTP/1.1", "Host: " + host)).status())
        .isEqualTo(status);
  }

  @Test
  void everyConditionCountsAndTheFirstMatchWins() {
    HttpProxy proxy =
        HttpProxy.builder()
            .route(Route.builder().method("get").header("X-Canary", "1").to(answering("canary")))
            .route(Route.builder().method("GET").to(answering("reads")))
            .pool(answering("rest"))
            .build();
    Wire client = rig.connect(rig.serve(proxy.initializer()));
    assertThat(client.ask("GET /", "x-canary: 1").body).isEqualTo("canary");
    assertThat(client.ask("GET /", "x-canary: 10").body).isEqualTo("reads");
    assertThat(client.ask("DELETE /", "x-canary: 1").body).isEqualTo("rest");
  }

  @Test
  void aConditionThatThrowsIs502() {
    assertThat(
            ask(
                    Route.builder().when(exchange -> exchange.target().charAt(9) == 'x'),
                    request("GET /"))
                .status())
        .isEqualTo(502);
  }

  @Test
  void aConditionThatCouldNeverMatchIsRefused() {
    for (String host : List.of("a.*.test", "api.test:80", "", "a b")) {
      assertThatIllegalArgumentException().isThrownBy(() -> Route.builder().host(host));
    }
    for (String prefix : List.of("v1", "/v1/*", "/v1?q", "/v1/..")) {
      assertThatIllegalArgumentException().isThrownBy(() -> Route.builder().pathPrefix(prefix));
    }
  }

  private UpstreamPool answering(String body) {
    return rig.pool(rig.origin().answering(body).upstream());
  }
}

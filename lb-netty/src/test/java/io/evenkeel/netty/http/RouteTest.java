package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import java.util.function.UnaryOperator;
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

  @Test
  void aWellFormedConditionThatNoRequestCouldMeetIsRefusedToo() {
    assertThat(
            List.<UnaryOperator<Route.Builder>>of(
                route -> route.host(".api.test"),
                route -> route.host("*."),
                route -> route.method("connect"),
                route -> route.method("GET|POST"),
                route -> route.method("*"),
                route -> route.header("Connection", "Upgrade"),
                route -> route.header("Upgrade", "h2c"),
                route -> route.header("X_Forwarded_Proto", "https"),
                route -> route.header("X-Role", "admin").header("x-role", "owner")))
        .allSatisfy(
            condition ->
                assertThatExceptionOfType(UnmatchableConditionException.class)
                    .isThrownBy(() -> condition.apply(Route.builder()))
                    .withMessageStartingWith("no request can match"));
  }

  @ParameterizedTest
  @CsvSource({
    "GET, a.test, /x, 200",
    "POST, a.test, /y, 200",
    "GET, b.test, /y/z, 200",
    "post, b.test, /x, 200",
    "PUT, a.test, /x, 404",
    "GET, c.test, /x, 404",
    "GET, a.test, /z, 404"
  })
  void repeatedHostsPrefixesAndMethodsAreAlternatives(
      String method, String host, String path, int status) {
    Route.Builder route =
        Route.builder()
            .method("GET")
            .method("POST")
            .host("a.test")
            .host("b.test")
            .pathPrefix("/x")
            .pathPrefix("/y");
    assertThat(ask(route, head(method + " " + path + " HTTP/1.1", "Host: " + host)).status())
        .isEqualTo(status);
  }

  @Test
  void aPredicateCannotBeBypassedByADotSegment() {
    Route.Builder open = Route.builder().when(exchange -> !exchange.target().startsWith("/admin"));
    assertThat(ask(open, request("GET /public/a")).status()).isEqualTo(200);
    assertThat(ask(open, request("GET /public/../admin")).status()).isEqualTo(400);
  }

  @ParameterizedTest
  @CsvSource({
    "GET, files.test, files", "DELETE, files.test, files", "GET, other.test, rest",
    "GET, shop.test, 400", "GET, a.api.test, 400", "DELETE, other.test, 400"
  })
  void aDotSegmentIsRefusedOnlyWhereThePathCouldChooseTheRoute(
      String method, String host, String answer) {
    UpstreamPool guarded = answering("guarded");
    HttpProxy proxy =
        HttpProxy.builder()
            .route(Route.builder().host("shop.test").pathPrefix("/admin").to(guarded))
            .route(Route.builder().host("*.api.test").when(exchange -> false).to(guarded))
            .route(Route.builder().host("files.test").to(answering("files")))
            .route(Route.builder().method("DELETE").pathPrefix("/admin").to(guarded))
            .pool(answering("rest"))
            .build();
    Wire client = rig.connect(rig.serve(proxy.initializer()));
    client.send(head(method + " /x/../admin HTTP/1.1", "Host: " + host));
    assertThat(client.message().body).startsWith(answer);
  }

  private UpstreamPool answering(String body) {
    return rig.pool(rig.origin().answering(body).upstream());
  }
}

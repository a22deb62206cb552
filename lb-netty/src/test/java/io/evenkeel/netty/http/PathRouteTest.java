package io.evenkeel.netty.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathRouteTest {
  @RegisterExtension final Rig rig = new Rig();
  private final HttpProxy.Builder settings = HttpProxy.builder();
  private HttpProxy proxy;

  /** The route responds with its variable "v", or with "-" if it has none. */
  private Wire serve(Route.Builder route) {
    proxy = rig.own(settings.route(answering(route)).build());
    return rig.connect(rig.serve(proxy.initializer()));
  }

  private static Route answering(Route.Builder route) {
    return route
        .filter(
            it -> Filters.respond(200, "text/plain", it.pathVariable("v").orElse("-")).apply(it))
        .build();
  }

  private static String outcome(Message response) {
    return response.status() == 200
        ? new String(response.body.getBytes(ISO_8859_1), UTF_8)
        : "" + response.status();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          path   | /users/{v}/orders  | /users/7/orders?a=/b   | 7
          path   | /users/{v}/orders  | //users/7;a=b/orders/  | 7
          path   | /users/{v}/orders  | /%75sers/a%2Fb/orders  | a/b
          path   | /users/{v}/orders  | /users/%C3%BC/orders   | ü
          path   | /users/{v}/orders  | /users/7/orders/1      | 404
          path   | /users/{v}/orders  | /users//orders         | 404
          path   | /users/{v}/orders  | /x/../users/7/orders   | 400
          path   | /files/v{v}.json   | /files/v2.1.json       | 2.1
          path   | /files/v{v}.json   | /files/v.json          | 404
          path   | /exact             | /exact                 | -
          path   | /exact             | /exact/more            | 404
          path   | /                  | /                      | -
          prefix | /users/{v}         | /users/7/orders        | 7
          prefix | /users/{v}         | /users                 | 404
          regex  | \\.(?P<v>png)$    | /a/b.%70ng?x           | png
          regex  | \\.(?P<v>png)$    | /secret;.png           | 404
          regex  | \\.(?P<v>png)$    | /secret?.png           | 404
          regex  | ^/ü/(?<v>.*)$      | /%C3%BC/%C3%A4/b/      | ä/b/
          regex  | ^/admin/.*x$       | //admin/%0Ax           | -
          """)
  void matches(String kind, String pattern, String target, String expected) {
    Route.Builder route = Route.builder();
    Wire client =
        serve(
            kind.equals("path")
                ? route.path(pattern)
                : kind.equals("prefix") ? route.pathPrefix(pattern) : route.pathRegex(pattern));
    assertThat(outcome(client.ask("GET " + target))).isEqualTo(expected);
  }

  @Test
  void kindsOfConditionMustAllHold() {
    Wire client = serve(Route.builder().pathPrefix("/img/{v}").pathRegex("png$").pathRegex("jpg$"));
    assertThat(outcome(client.ask("GET /img/a/b.jpg"))).isEqualTo("a");
    assertThat(outcome(client.ask("GET /img/a/b.txt"))).isEqualTo("404");
    assertThat(outcome(client.ask("GET /b.png"))).isEqualTo("404");
  }

  @Test
  void aRouteThatItsPredicateRejectsLeavesNoVariables() {
    settings.route(
        Route.builder()
            .path("/{v}")
            .when(it -> it.pathVariable("v").orElseThrow().isEmpty())
            .build());
    assertThat(outcome(serve(Route.builder()).ask("GET /a"))).isEqualTo("-");
  }

  @Test
  void anyOfRepeatedParametersOrCookiesMayMatch() {
    Wire client = serve(Route.builder().query("mode", "a b").cookie("beta", "1"));
    assertThat(client.ask("GET /?mode=x&m%6Fde=a+b", "Cookie: beta=0; beta=1").status())
        .isEqualTo(200);
    assertThat(client.ask("GET /?mode=a", "Cookie: beta=1").status()).isEqualTo(404);
    assertThat(client.ask("GET /?mode=a%20b", "Cookie: xbeta=1").status()).isEqualTo(404);
  }

  @Test
  void aRoutesAddressListsJudgeTheClientBehindATrustedProxy() {
    settings.trustedProxies(List.of("127.0.0.1"));
    Wire client = serve(Route.builder().allow(List.of("10.0.0.0/8")).deny(List.of("10.0.0.9")));
    assertThat(client.ask("GET /", "X-Forwarded-For: 10.0.0.1").status()).isEqualTo(200);
    assertThat(client.ask("GET /", "X-Forwarded-For: 10.0.0.9").status()).isEqualTo(403);
    assertThat(client.ask("GET /").status()).isEqualTo(403);
  }

  @Test
  void routesCanBeReplacedAlone() {
    settings.filter(Filters.setResponseHeader("x-kept", "1"));
    Wire client = serve(Route.builder().path("/old"));
    proxy.replaceRoutes(List.of(answering(Route.builder().path("/new/{v}"))));
    assertThat(client.ask("GET /old").status()).isEqualTo(404);
    assertThat(client.ask("GET /new/1").get("x-kept")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/{a}/{a}", "/{a}-{b}", "/{}", "/{id:[0-9]+}", "/{a", "/*", "a"})
  void aTemplateThatCouldNotMatchAsMeantIsRefused(String template) {
    assertThatThrownBy(() -> Route.builder().path(template)).hasMessageContaining(template);
    assertThatThrownBy(() -> Route.builder().pathPrefix(template)).hasMessageContaining(template);
  }

  @Test
  void anExpressionThatWouldNeedBacktrackingIsRefused() {
    assertThatThrownBy(() -> Route.builder().pathRegex("/(?!admin)"))
        .hasMessageContaining("look-around");
  }
}

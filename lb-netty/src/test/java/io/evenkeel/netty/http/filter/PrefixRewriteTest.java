package io.evenkeel.netty.http.filter;

import static io.evenkeel.netty.testing.Wire.ok;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an upstream is told of a changed path, and how the URLs that it names are mapped back. */
class PrefixRewriteTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin().answering(request -> ok("", request.get("x-reply")));
  private final HttpProxy.Builder proxy = HttpProxy.builder().pool(rig.pool(origin.upstream()));

  /** Takes rewrites such as "/a>/ /b>/c". */
  private Message ask(String rewrites, String target, String reply, String... fields) {
    for (String rewrite : rewrites.split(" ", -1)) {
      String[] sides = rewrite.split(">", 2);
      proxy.filter(Filters.rewritePrefix(sides[0], sides[1]));
    }
    String[] all =
        Stream.concat(Stream.of("X-Reply: " + reply), Stream.of(fields)).toArray(String[]::new);
    return rig.connect(rig.serve(proxy.build().initializer())).ask("GET " + target, all);
  }

  private String announced() {
    return origin.requests.get(0).get("x-forwarded-prefix");
  }

  @ParameterizedTest
  @CsvSource({
    "/shop>/, /shop/cart, /shop",
    "/shop/>/, //%73hop;<b>/cart, /shop",
    "/caf\u00e9>/, /caf%c3%a9, /caf%C3%A9",
    "/shop>/, /other, ",
    "/a>/ /b>/, /a/b/x, /a/b",
    "/api/v2>/v2, /api/v2/x, /api",
    "/api>/v2, /api/x, ",
    "/>/base, /x, ",
    "/api>/v2 /v2>/, /api/x, /api",
    "/shop>/ /api>/v2, /shop/api/x, /shop"
  })
  void whatIsTakenOffTheFrontIsAnnounced(String rewrites, String target, String prefix) {
    ask(rewrites, target, "X: 1", "X-Forwarded-Prefix: /forged", "X_Forwarded_Prefix: /forged");
    assertThat(announced()).isEqualTo(prefix);
    assertThat(origin.requests.get(0).toString()).doesNotContain("forged");
  }

  @ParameterizedTest
  @CsvSource({
    "/shop>/, /shop/x, /login?next=%2F#top, /shop/login?next=%2F#top",
    "/shop>/, /shop/x, /, /shop/",
    "/shop>/, /shop/x, /shopping, /shop/shopping",
    "/shop>/, /shop/x, HTTPS://App.test:443/a, HTTPS://App.test:443/shop/a",
    "/shop>/, /shop/x, //app.test?q, //app.test/shop/?q",
    "/shop>/, /shop/x, /shop?q, ",
    "/shop>/, /shop/x, login, ",
    "/shop>/, /shop/x, //other.test/a, ",
    "/shop>/, /shop/x, http://app.test:8443/a, ",
    "/shop>/, /shop/x, http://app.test@other.test/a, ",
    "/shop>/, /other, /login, ",
    "/api>/v2, /api/x, /v2/y, /api/y",
    "/api>/v2, /api/x, /v20, ",
    "/api>/api/v2, /api/x, /api/v2/y, /api/y",
    "/api/v2>/v2, /api/v2/x, /v2/y, /api/v2/y",
    "/api/v2>/v2, /api/v2/x, /api/v2/y, ",
    "/>/base, /x, /base, /",
    "/>/base, /x, /base//other.test, /other.test",
    "/a>/ /a>/, /a/a/x, /y, /a/a/y",
    "/a>/ /b>/, /a/b/x, /a/b/y, ",
    "/shop>/ /api>/v2, /shop/api/x, /v2/y, /shop/api/y",
    "/shop>/ /api>/v2, /shop/api/x, /shop/v2/y, /shop/api/y",
    "/shop>/ /api>/v2, /shop/api/x, /login, /shop/login"
  })
  void aLocationIsMappedBackOrLeftAlone(
      String rewrites, String target, String sent, String mapped) {
    assertThat(ask(rewrites, target, "Location: " + sent).get("location"))
        .isEqualTo(mapped == null ? sent : mapped);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "Content-Location: /a | Content-Location: /shop/a",
        "Refresh: 5; URL=/a?b | Refresh: 5; URL=/shop/a?b",
        "Refresh: 0;url='http://app.test/a' | Refresh: 0;url='http://app.test/shop/a'",
        "Refresh: 0, /a | Refresh: 0, /shop/a",
        "Refresh: 5 | Refresh: 5"
      })
  void soAreTheOtherHeadersThatNameAUrl(String sent, String mapped) {
    assertThat(ask("/shop>/", "/shop", sent).fields).anyMatch(mapped::equalsIgnoreCase);
  }

  @ParameterizedTest
  @CsvSource({
    "/login, /shop/login",
    "/edge/shop/login, /edge/shop/login",
    "https://www.test/a, https://www.test/shop/a",
    "http://app.test/a, http://app.test/shop/a"
  })
  void aTrustedProxysPrefixComesFirstAndIsLeftForItToPutBack(String sent, String mapped) {
    proxy.trustedProxies(List.of("127.0.0.1"));
    Message answer =
        ask(
            "/shop>/",
            "/shop",
            "Location: " + sent,
            "X-Forwarded-Prefix: /edge/",
            "X-Forwarded-Host: www.test");
    assertThat(announced()).isEqualTo("/edge/shop");
    assertThat(answer.get("location")).isEqualTo(mapped);
  }

  @ParameterizedTest
  @CsvSource({
    "http://app.test/a, http://app.test/shop/a",
    "http://inner.test/a, http://inner.test/a"
  })
  void theHostThatCountsIsTheClients(String sent, String mapped) {
    proxy.filter(Filters.rewriteHost("inner.test"));
    assertThat(ask("/shop>/", "/shop", "Location: " + sent).get("location")).isEqualTo(mapped);
  }

  @Test
  void aFiltersOwnRedirectIsLeftAlone() {
    proxy.route(Route.builder().filter(Filters.redirect(301, "/new{target}")).build());
    assertThat(ask("/old>/", "/old/a", "X: 1").get("location")).isEqualTo("/new/a");
  }
}

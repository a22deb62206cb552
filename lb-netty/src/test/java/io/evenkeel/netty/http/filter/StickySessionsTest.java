package io.evenkeel.netty.http.filter;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http2.Http2Error;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StickySessionsTest {
  private static final String SECRET = "sixteen or more characters";

  @RegisterExtension final Rig rig = new Rig();
  private final Filter sticky = StickySessions.builder(SECRET).build();
  private final Backend stable = backend("stable", "a", "b");
  private final Backend canary = backend("canary", "c", "d");
  private final HttpProxy proxy = rig.own(HttpProxy.builder().backend(stable).build());
  private final Wire client = rig.connect(rig.serve(proxy.initializer()));

  /** Keeps cookies by name. */
  private final class Browser {
    final Map<String, String> jar = new LinkedHashMap<>();

    String cookies() {
      return jar.values().stream().collect(Collectors.joining("; ", "Cookie: ", ""));
    }

    Message keep(Message response) {
      response
          .all("set-cookie")
          .forEach(line -> jar.put(line.split("=", 2)[0], line.split(";", 2)[0]));
      return response;
    }

    String visit(String target) {
      return keep(client.ask("GET " + target, cookies())).body;
    }

    void assertStaysOn(String target, String upstream) {
      assertThat(Stream.generate(() -> visit(target)).limit(6)).containsOnly(upstream);
    }
  }

  private Backend backend(String name, String... bodies) {
    UpstreamPool pool =
        UpstreamPool.builder(name)
            .upstreams(
                Stream.of(bodies).map(body -> rig.origin().answering(body).upstream()).toList())
            .balancer(Balancer.roundRobin())
            .build();
    return rig.own(Backend.of(rig.own(pool)));
  }

  private Split split(int toStable, int toCanary) {
    return Split.builder().add(stable, toStable).add(canary, toCanary).build();
  }

  private void serve(Filter... filters) {
    HttpProxy.Builder settings = HttpProxy.builder().backend(stable);
    Stream.of(filters).forEach(settings::filter);
    proxy.reconfigure(settings);
  }

  private void serveTwoPools(Filter filter) {
    proxy.reconfigure(
        HttpProxy.builder()
            .route(Route.builder().pathPrefix("/api").filter(filter).to(canary))
            .route(Route.builder().filter(filter).to(stable)));
  }

  /** A cookie as release 0.1.0 set it: only the address, under the plain name. */
  private Browser withOldCookie(Backend backend, int member) {
    Upstream upstream = backend.pool().members().get(member).upstream();
    Browser browser = new Browser();
    Session session = new Session(upstream, Session.UNKNOWN, Session.UNKNOWN);
    browser.jar.put("evenkeel", "evenkeel=" + new SessionTokens(SECRET).tokenOf(session));
    return browser;
  }

  @Test
  void aTokenOfTheFirstReleaseIsStillRead() {
    assertThat(
            new SessionTokens(SECRET)
                .sessionOf("qOqkFdp7xif-vsff5iraF45HMhY9gtITorGy5P_UrteV1i6CMnEoZye9oh6KoBF6"))
        .isEqualTo(new Session(Upstream.of("127.0.0.1:8001"), Session.UNKNOWN, Session.UNKNOWN));
  }

  @Test
  void aSessionWaitsForItsFullUpstreamWhileOthersAreServed() {
    Origin home = rig.origin();
    Upstream other = rig.origin().answering("other").upstream();
    UpstreamPool pool = rig.pool(it -> it.maxInFlight(1), home.upstream(), other);
    List<String> filtered = new CopyOnWriteArrayList<>();
    int port =
        rig.serve(
            HttpProxy.builder()
                .filter(sticky)
                .filter(it -> filtered.add(it.target()))
                .pool(pool)
                .build()
                .initializer());
    Browser browser = new Browser();
    Wire first = rig.connect(port).send(request("GET /"));
    Wire far = home.accept();
    far.message();
    far.send(ok("home"));
    browser.keep(first.message());
    first.send(request("GET /slow", browser.cookies()));
    far.message();

    Wire second = rig.connect(port).send(request("GET /waits", browser.cookies()));
    eventually(() -> assertThat(filtered).contains("/waits"));
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("other");
    far.send(ok("home"));
    assertThat(far.message().target()).isEqualTo("/waits");
    far.send(ok("home"));
    assertThat(second.message().get("set-cookie")).isNull();
  }

  @Test
  void aSessionTriesAgainAtAnUpstreamThatRefusedItsStream() {
    Origin home = rig.origin();
    Dialer http2 = Dialer.builder().http2(true).build();
    Backend backend =
        rig.own(
            Backend.builder()
                .dialer(http2)
                .build(rig.pool(rig.origin().upstream(), home.upstream())));
    proxy.reconfigure(HttpProxy.builder().filter(sticky).backend(backend));
    client.send(request("GET /", withOldCookie(backend, 1).cookies()));
    H2Wire far = H2Wire.server(home.accept());
    far.reset(far.next(H2Wire.HEADERS).stream(), Http2Error.REFUSED_STREAM);
    far.headers(far.next(H2Wire.HEADERS).stream(), true, ":status: 204");
    assertThat(client.message().status()).isEqualTo(204);
  }

  @ParameterizedTest
  @ValueSource(strings = {"before", "after", "in the route", "in each side"})
  void aSessionKeepsItsSideWhereverTheStickyFilterStands(String place) {
    Filter mark = Filters.setResponseHeader("x-canary", "1");
    Split split = Split.builder().add(stable, 1).add(canary, 1, mark).build();
    switch (place) {
      case "before" -> serve(sticky, split);
      case "after" -> serve(split, sticky);
      case "in the route" ->
          proxy.reconfigure(
              HttpProxy.builder().filter(split).route(Route.builder().filter(sticky).build()));
      default -> serve(Split.builder().add(stable, 1, sticky).add(canary, 1, sticky).build());
    }
    List<String> homes = new ArrayList<>();
    for (int session = 0; session < 40; session++) {
      Browser browser = new Browser();
      String home = browser.visit("/");
      homes.add(home);
      browser.assertStaysOn("/", home);
      if ("ab".contains(home)) {
        assertThat(client.ask("GET /", browser.cookies()).get("x-canary")).isNull();
      }
    }
    assertThat(homes).containsAnyOf("a", "b").containsAnyOf("c", "d");
  }

  @Test
  void aSessionKeepsItsSideWhenItsUpstreamLeavesAndLosesItAtWeightZero() {
    serve(split(0, 1), sticky);
    Browser browser = new Browser();
    assertThat(browser.visit("/")).isIn("c", "d");
    serve(split(1_000_000, 1), sticky);
    canary.pool().update(List.of(rig.origin().answering("e").upstream()));
    browser.assertStaysOn("/", "e");

    serve(split(1, 0), sticky);
    String moved = browser.visit("/");
    assertThat(moved).isIn("a", "b");
    serve(split(1, 1_000_000), sticky);
    browser.assertStaysOn("/", moved);
    assertThat(browser.jar).hasSize(1);
  }

  @Test
  void aSessionOutlastsTheComingAndGoingOfASplit() {
    serve(sticky);
    Browser browser = new Browser();
    String home = browser.visit("/");
    serve(split(1, 1_000_000), sticky);
    browser.assertStaysOn("/", home);
    withOldCookie(stable, 1).assertStaysOn("/", "b");
    serve(sticky);
    browser.assertStaysOn("/", home);
  }

  @Test
  void anotherRoutesSessionDoesNotDecideASplit() {
    proxy.reconfigure(
        HttpProxy.builder()
            .filter(sticky)
            .route(Route.builder().pathPrefix("/new").filter(split(1, Integer.MAX_VALUE)).build())
            .backend(stable));
    Browser browser = new Browser();
    String home = browser.visit("/");
    assertThat(browser.visit("/new")).isIn("c", "d");
    browser.assertStaysOn("/", home);
  }

  @Test
  void twoPoolsDoNotCollideEvenIfBothAreFirstVisitedAtOnce() {
    serveTwoPools(sticky);
    Browser browser = new Browser();
    String site = browser.keep(client.ask("GET /")).body;
    String api = browser.keep(client.ask("GET /api")).body;
    browser.assertStaysOn("/", site);
    browser.assertStaysOn("/api", api);
    assertThat(browser.jar.keySet())
        .hasSize(2)
        .allMatch(name -> name.matches("evenkeel-\\p{XDigit}{8}"));
  }

  @Test
  void norDoTheyUnderOneGivenName() {
    serveTwoPools(StickySessions.builder(SECRET).cookie("seat").build());
    Browser browser = new Browser();
    String site = browser.visit("/");
    String api = browser.visit("/api");
    browser.assertStaysOn("/", site);
    browser.assertStaysOn("/api", api);
    assertThat(browser.jar).hasSize(2).containsKey("seat");
  }

  @Test
  void anOldCookieKeepsItsUpstreamBesideASecondPool() {
    serveTwoPools(sticky);
    Browser browser = withOldCookie(stable, 1);
    browser.assertStaysOn("/api", browser.visit("/api"));
    browser.assertStaysOn("/", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "X-None: 1 | private",
        "Cache-Control: Public, max-age=600, s-maxage=900 | private, max-age=600",
        "Cache-Control: no-cache | private, no-cache",
        "Cache-Control: private=\"a, private\", max-age=1 | private, max-age=1",
        "Cache-Control: no-store | no-store",
        "Cache-Control: max-age=1,PRIVATE | max-age=1,PRIVATE"
      })
  void onlyAResponseThatSetsTheCookieIsMadePrivate(String sent, String expected) {
    Origin origin = rig.origin().answering(request -> ok("", sent, "CDN-Cache-Control: max-age=9"));
    proxy.reconfigure(HttpProxy.builder().filter(sticky).pool(rig.pool(origin.upstream())));
    Browser browser = new Browser();
    Message first = browser.keep(client.ask("GET /"));
    assertThat(first.get("cache-control")).isEqualTo(expected);
    assertThat(first.get("cdn-cache-control")).isNull();
    assertThat(client.ask("GET /", browser.cookies()).fields)
        .containsExactly("Content-Length: 0", sent, "CDN-Cache-Control: max-age=9");
  }

  @Test
  void noOtherFilterCanMakeItPublicAgain() {
    serve(Filters.setResponseHeader("Cache-Control", "public, max-age=60"), sticky);
    assertThat(client.ask("GET /").get("cache-control")).isEqualTo("private, max-age=60");
  }
}

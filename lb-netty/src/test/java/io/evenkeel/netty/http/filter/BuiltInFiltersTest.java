package io.evenkeel.netty.http.filter;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltInFiltersTest {
  private static final String SECRET = "sixteen or more characters";

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin =
      rig.origin().answering(request -> ok(request.target(), "Server: x", "X-Both: 1"));

  private Wire through(UpstreamPool pool, Filter... filters) {
    HttpProxy.Builder proxy = HttpProxy.builder().pool(pool);
    Stream.of(filters).forEach(proxy::filter);
    return rig.connect(rig.serve(proxy.build().initializer()));
  }

  private Wire through(Filter... filters) {
    return through(rig.pool(origin.upstream()), filters);
  }

  private Backend answering(String body) {
    return rig.own(Backend.of(rig.pool(rig.origin().answering(body).upstream())));
  }

  @Test
  void headersAreSetAddedAndRemoved() {
    Message answer =
        through(
                Filters.setRequestHeader("X-Set", "gr\u00fcn"),
                Filters.addRequestHeader("X-Add", "2"),
                Filters.removeRequestHeader("cookie"),
                Filters.rewriteHost("inner.test"),
                Filters.removeResponseHeader("server"),
                Filters.addResponseHeader("X-Both", "2"),
                Filters.setResponseHeader("X-New", "3"))
            .ask("GET /", "x-set: forged", "X-Add: 1", "Cookie: a", "Connection: x-set");
    Message seen = origin.requests.get(0);
    assertThat(Stream.of("x-set", "x-add", "cookie", "host", "x-forwarded-host").map(seen::get))
        .containsExactly("gr\u00c3\u00bcn", "1, 2", null, "inner.test", "app.test");
    assertThat(Stream.of("server", "x-both", "x-new").map(answer::get))
        .containsExactly(null, "1, 2", "3");
  }

  @Test
  void textThatWouldBreakAMessageIsRefused() {
    assertThat(
            List.<Runnable>of(
                () -> Filters.setRequestHeader("X", "a\r\nY: b"),
                () -> Filters.addResponseHeader("X Y", "a"),
                () -> Filters.setResponseHeader("Content-Length", "1"),
                () -> Filters.rewriteHost("a/b"),
                () -> Filters.rewritePrefix("/a", "/b c"),
                () -> Filters.redirect(200, "/"),
                () -> Filters.redirect(301, "/{path}\r\nx: y"),
                () -> Filters.respond(204, "text/plain", "body"),
                () -> StickySessions.builder("short")))
        .allSatisfy(making -> assertThatIllegalArgumentException().isThrownBy(making::run));
  }

  @ParameterizedTest
  @CsvSource({
    "/v1, /, /v1/a%2Fb//c?q=/v1, /a%2Fb//c?q=/v1", "/v1, /, /v1, /", "/v1, /, /v1?q, /?q",
        "/v1, /, //%76%31;p/x, /x",
    "/v1/a, /new/, /v1/a/b, /new/b", "/v1, /new, /v1/, /new/", "/, /base, /x, /base/x",
        "/v1, /, /v10/x, /v10/x",
    "/v1, /safe, /v1/../x, 400 Bad Request: the path has a dot segment"
  })
  void aPrefixIsRewrittenAndTheRestStays(
      String prefix, String replacement, String target, String seen) {
    assertThat(
            through(Filters.rewritePrefix(prefix, replacement)).ask("GET " + target).body.strip())
        .isEqualTo(seen);
  }

  @Test
  void aRedirectAndAFixedResponseNeedNoUpstream() {
    Message moved =
        through(Filters.redirect(308, "https://{host}{target}"))
            .send(head("GET //a?$1 HTTP/1.1", "Host: App.test:80"))
            .message();
    assertThat(moved.status() + " " + moved.get("location")).isEqualTo("308 https://app.test/a?$1");
    Wire client = through(Filters.respond(418, "text/plain", "teapot"));
    assertThat(client.send(request("HEAD /")).readHead().get("content-length")).isEqualTo("6");
    assertThat(client.ask("GET /").body).isEqualTo("teapot");
    assertThat(origin.connections).isEmpty();
  }

  @Test
  void aRequestIdIsKeptIfPlausibleAndReachesBothSides() {
    Wire client = through(Filters.requestId("x-request-id"));
    assertThat(client.ask("GET /", "X-Request-Id: abc-1").get("x-request-id")).isEqualTo("abc-1");
    String made = client.ask("GET /", "X-Request-Id: <b>").get("x-request-id");
    assertThat(made).matches("[0-9a-f]{32}").isEqualTo(origin.requests.get(1).get("x-request-id"));
    assertThat(client.ask("GET /").get("x-request-id")).isNotEqualTo(made);
    assertThat(through(rig.pool(), Filters.requestId("x-id")).ask("GET /").get("x-id"))
        .as("on a 503")
        .hasSize(32);
  }

  @Test
  void theBodyLimitIsExactWhetherOrNotTheLengthIsAnnounced() {
    Filter limit = Filters.maxBodySize(4);
    String chunked = request("POST /", "Transfer-Encoding: chunked") + chunk("ab");
    assertThat(
            through(limit).send(request("POST /", "Content-Length: 4") + "abcd").message().status())
        .isEqualTo(200);
    assertThat(through(limit).send(chunked + chunk("cd") + chunk("")).message().status())
        .isEqualTo(200);
    assertThat(through(limit).ask("POST /", "Content-Length: 5", "Expect: 100-continue").status())
        .isEqualTo(413);
    assertThat(through(limit).send(chunked + chunk("cde") + chunk("")).message().status())
        .isEqualTo(413);
    assertThat(origin.requests).hasSize(2);
  }

  @Test
  void aSplitFollowsItsWeightsAndKeepsEachKeyOnItsSide() {
    Backend stable = answering("stable");
    Backend canary = answering("canary");
    IntFunction<List<String>> sides =
        percent -> {
          Wire client =
              through(
                  Split.builder()
                      .add(stable, 100 - percent)
                      .add(canary, percent)
                      .key(RequestKey.query("u"))
                      .build());
          return IntStream.range(0, 400)
              .mapToObj(user -> client.ask("GET /?u=" + user).body)
              .toList();
        };
    List<String> few = sides.apply(10);
    List<String> more = sides.apply(50);
    assertThat(Collections.frequency(few, "canary")).isBetween(25, 55);
    assertThat(Collections.frequency(more, "canary")).isBetween(170, 230);
    assertThat(
            IntStream.range(0, 400)
                .filter(user -> few.get(user).equals("canary"))
                .mapToObj(more::get))
        .containsOnly("canary");

    Wire keyless =
        through(Split.builder().add(stable, 1).add(canary, 1).add(answering("never"), 0).build());
    assertThat(Stream.generate(() -> keyless.ask("GET /").body).limit(60))
        .containsOnly("stable", "canary");
  }

  @Test
  void aStickyCookieHidesTheAddressHoldsElsewhereAndMovesOnFromADeadUpstream() throws IOException {
    Origin first = rig.origin().answering("first");
    Upstream second = rig.origin().answering("second").upstream();
    String line =
        through(rig.pool(first.upstream(), second), StickySessions.builder(SECRET).build())
            .ask("GET /")
            .get("set-cookie");
    assertThat(line).matches("evenkeel=[\\w-]{64}; Path=/; HttpOnly; SameSite=Lax");
    String cookie = "Cookie: " + line.substring(0, line.indexOf(';'));
    assertThat(new String(Base64.getUrlDecoder().decode(line.substring(9, 73)), ISO_8859_1))
        .doesNotContain("127.0");

    UpstreamPool prefersSecond = rig.pool(second, first.upstream());
    Wire elsewhere = through(prefersSecond, StickySessions.builder(SECRET).build());
    Message stuck = elsewhere.ask("GET /", cookie);
    assertThat(stuck.body).isEqualTo("first");
    assertThat(stuck.get("set-cookie")).isNull();
    for (String forged : List.of(cookie + "AAAA", "Cookie: evenkeel=AA", "Cookie: evenkeel=%")) {
      assertThat(elsewhere.ask("GET /", forged).body).isEqualTo("second");
    }
    assertThat(
            through(prefersSecond, StickySessions.builder(SECRET + "!").build())
                .ask("GET /", cookie)
                .body)
        .isEqualTo("second");

    first.close();
    Message moved = elsewhere.ask("GET /", cookie);
    assertThat(moved.body).isEqualTo("second");
    assertThat(moved.get("set-cookie")).startsWith("evenkeel=").isNotEqualTo(line);
  }

  @Test
  void aRateLimitCountsEachKeyAndThoseWithoutOneTogether() {
    Wire client =
        through(Filters.limit(Limiter.rate(1, ofMinutes(10)), RequestKey.header("x-user")));
    assertThat(
            Stream.of("x-user: a", "x-user: b", "x-user: a", "x-other: 1", "x-other: 2")
                .map(header -> client.ask("GET /", header).status()))
        .containsExactly(200, 200, 429, 200, 429);
    assertThat(Integer.parseInt(client.ask("GET /").get("retry-after"))).isBetween(500, 600);
  }

  @ParameterizedTest
  @CsvSource({
    "2001:db8:0:1::1, 2001:db8:0:1:ffff::2, 429", "2001:db8:0:1::1, 2001:db8:0:2::1, 200",
    "192.0.2.1, 192.0.2.2, 200", "192.0.2.1, ::ffff:192.0.2.1, 429",
    "64:ff9b::192.0.2.1, 64:ff9b::192.0.2.2, 200"
  })
  void aLimitByAddressCountsAnIpv6NetworkAsOneClient(String first, String second, int status) {
    HttpProxy proxy =
        HttpProxy.builder()
            .trustedProxies(List.of("127.0.0.1"))
            .filter(Filters.limit(Limiter.rate(1, ofMinutes(10)), RequestKey.clientAddress()))
            .pool(rig.pool(origin.upstream()))
            .build();
    Wire client = rig.connect(rig.serve(proxy.initializer()));
    assertThat(
            Stream.of(first, second)
                .map(it -> client.ask("GET /", "X-Forwarded-For: " + it).status()))
        .containsExactly(200, status);
  }

  @Test
  void aConcurrencyLimitFreesItsPlaceHoweverTheRequestEnds() {
    Origin slow = rig.origin();
    UpstreamPool pool = rig.pool(slow.upstream());
    Filter limit = Filters.limit(Limiter.concurrent(1));
    Wire holder = through(pool, limit).send(request("GET /"));
    Wire far = slow.accept();
    Wire other = through(limit);
    assertThat(other.ask("GET /").status()).isEqualTo(429);
    holder.reset();
    far.endsInReset();
    eventually(() -> assertThat(other.ask("GET /").status()).isEqualTo(200));
    assertThat(List.of(other.ask("GET /").status(), other.ask("GET /").status())).containsOnly(200);
  }

  @Test
  void aPermitFromASharedStoreIsReleasedEvenIfItComesTooLate() {
    CompletableFuture<Permit> store = new CompletableFuture<>();
    HttpProxy proxy =
        HttpProxy.builder().filterTimeout(ofMillis(20)).filter(Filters.limit(key -> store)).build();
    assertThat(rig.connect(rig.serve(proxy.initializer())).ask("GET /").status()).isEqualTo(504);
    AtomicInteger releases = new AtomicInteger();
    store.complete(Permit.granted(releases::incrementAndGet));
    eventually(() -> assertThat(releases).hasValue(1));
  }

  @ParameterizedTest
  @CsvSource({"GET /*a/b, /*a/b", "GET /\\/other.test, /other.test", "OPTIONS *, /"})
  void aRedirectKeepsTheTargetUnlessItWouldNameAnotherSite(String line, String location) {
    assertThat(through(Filters.redirect(302, "{target}")).ask(line).get("location"))
        .isEqualTo(location);
  }

  @Test
  void aRedirectToTheRequestsHostNeedsOne() {
    String hostless = head("GET /other.test HTTP/1.0");

    assertThat(
            Stream.of("https://{host}{target}", "https://app.test{target}")
                .map(location -> through(Filters.redirect(301, location)).send(hostless))
                .map(client -> client.message().status()))
        .containsExactly(400, 301);
  }
}

package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class HeadersTest extends ProxyTest {
  private Message forwarded(String raw) {
    origin.answering("a");
    assertThat(start().send(raw).message().status()).isEqualTo(200);
    return origin.requests.get(origin.requests.size() - 1);
  }

  @Test
  void theTargetAndValuesPassByteForByte() {
    String target = "/caf\u00c3\u00a9/|{}[]/../100%?q=%zz\u00ff";
    Message seen = forwarded(request("GET " + target, "X-Name: \u00c3\u00a9 ,  \"b\""));
    assertThat(seen.target()).isEqualTo(target);
    assertThat(seen.fields).contains("Host: app.test", "X-Name: \u00c3\u00a9 ,  \"b\"");
  }

  @Test
  void connectionCanNameAwayAnyHeaderButTheFramingAndTheTruth() {
    Message seen =
        forwarded(
            request(
                    "POST /",
                    "Connection: x-hop, content-length, host, x-forwarded-for",
                    "X-Hop: 1",
                    "Keep-Alive: timeout=5",
                    "Content-Length: 2")
                + "ab");
    assertThat(seen.body).isEqualTo("ab");
    assertThat(seen.fields)
        .containsExactly(
            "Host: app.test",
            "Content-Length: 2",
            "x-forwarded-for: 127.0.0.1",
            "x-forwarded-proto: http",
            "cdn-loop: evenkeel");
  }

  @Test
  void anUntrustedPeersClaimsAreDropped() {
    settings.trustedProxies(List.of("10.0.0.0/8", "::/0"));
    Message seen =
        forwarded(
            request(
                "GET /",
                "X-Forwarded-For: 192.0.2.1",
                "X_Forwarded_For: 192.0.2.1",
                "X-Forwarded-Host: evil",
                "Forwarded: for=192.0.2.1",
                "X-Real-IP: 192.0.2.1",
                "X-Forwarded-Proto: https"));
    assertThat(seen.fields)
        .containsExactly(
            "Host: app.test",
            "x-forwarded-for: 127.0.0.1",
            "x-forwarded-proto: http",
            "cdn-loop: evenkeel");
  }

  @Test
  void aTrustedPeersClaimsAreKeptAndTheClientIsTheRightmostUntrustedHop() {
    List<String> clients = new CopyOnWriteArrayList<>();
    settings
        .trustedProxies(List.of("127.0.0.1", "10.0.0.0/8"))
        .route(
            Route.builder()
                .when(
                    exchange ->
                        !clients.add(exchange.clientAddress().orElseThrow().getHostAddress()))
                .to(rig.pool()));
    Message seen =
        forwarded(
            request(
                "GET /",
                "X-Forwarded-For: 192.0.2.1, 192.0.2.2:80",
                "X-Forwarded-For: 10.1.1.1",
                "X-Forwarded-Proto: https"));
    assertThat(seen.all("x-forwarded-for"))
        .containsExactly("192.0.2.1, 192.0.2.2:80, 10.1.1.1, 127.0.0.1");
    assertThat(seen.get("x-forwarded-proto")).isEqualTo("https");
    forwarded(request("GET /", "X-Forwarded-For: 192.0.2.1, nonsense, 10.1.1.1"));
    assertThat(clients).containsExactly("192.0.2.2", "10.1.1.1");
  }

  @Test
  void aFilterThatClearsTheHeadersLetsNoTrailerPass() {
    settings.filter(exchange -> exchange.headers().clear().set("host", "app.test"));
    Message seen =
        forwarded(request("POST /", CHUNKED) + Wire.chunk("a") + Wire.head("0", "X-Any: 1"));
    assertThat(seen.body).isEqualTo("a");
    assertThat(seen.trailers).isEmpty();
  }

  @Test
  void anAbsoluteTargetOverridesHost() {
    Message seen = forwarded(request("GET http://other.test:81?q"));
    assertThat(seen.target()).isEqualTo("/?q");
    assertThat(seen.get("host")).isEqualTo("other.test:81");
  }

  @Test
  void anAbsoluteTargetWithoutAPathAsksOptionsOfTheWholeServer() {
    assertThat(forwarded(request("OPTIONS http://a.test")).target()).isEqualTo("*");
    assertThat(forwarded(request("OPTIONS http://a.test?q")).target()).isEqualTo("/?q");
  }

  @Test
  void anH2cOfferIsIgnored() {
    Message seen =
        forwarded(
            request(
                "GET /",
                "Connection: Upgrade, HTTP2-Settings",
                "Upgrade: h2c",
                "HTTP2-Settings: AA"));
    assertThat(seen.fields).hasSize(4).noneMatch(header -> header.contains("h2c"));
  }

  @Test
  void aResponseMayHaveHeadersAsLargeAsARequests() {
    origin.answering(request -> ok("a", "X-Big: " + "b".repeat(60_000)));
    assertThat(start().ask("GET /").get("x-big")).hasSize(60_000);
  }

  @Test
  void aConnectionThatAClientLoggedInIsNotReused() {
    forwarded(request("GET /", "Authorization: NTLM TlRMTVNTUAAB"));
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("a");
    assertThat(origin.connections).hasSize(2);
  }

  @Test
  void aResponseLosesItsHopByHopHeadersAndNoOther() {
    origin.answering(
        request ->
            ok("a", "Connection: x-hop", "X-Hop: 1", "Keep-Alive: timeout=5", "X-Kept: caf\u00e9"));
    assertThat(start().ask("GET /").fields)
        .containsExactly("Content-Length: 1", "X-Kept: caf\u00e9");
  }

  @Test
  void noUpstreamIsToldThatAnHttp10ClientTakesTrailers() {
    assertThat(forwarded(Wire.head("GET / HTTP/1.0", "TE: trailers")).get("te")).isNull();
  }
}

package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.ok;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.filter.ForwardAuth;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForwardAuthTest extends FeatureTest {
  private final Origin service = rig.origin();

  private Wire guardedBy(Backend auth) {
    origin.answering("in");
    return start(
        ForwardAuth.builder().path("/verify").copyHeaders(List.of("x-user", "x-role")).build(auth));
  }

  @Test
  void a2xxLetsTheRequestInWithTheServicesHeadersOnly() {
    service.answering(any -> ok("", "X-User: u1", "X-Other: no"));
    Wire client = guardedBy(backendOf(service));
    client.send(
        post(
            "/orders?a=1",
            "body",
            "Cookie: s=1",
            "X-User: admin",
            "X_Role: admin",
            "X-Original-URI: /public"));
    assertThat(client.message().body).isEqualTo("in");

    Message asked = service.requests.get(0);
    assertThat(asked.start).isEqualTo("GET /verify HTTP/1.1");
    assertThat(asked.get("cookie")).isEqualTo("s=1");
    assertThat(asked.get("x-forwarded-method")).isEqualTo("POST");
    assertThat(asked.get("x-forwarded-uri"))
        .isEqualTo("/orders?a=1")
        .isEqualTo(asked.get("x-original-uri"));
    assertThat(asked.get("x-user")).isNull();
    assertThat(asked.body).isEmpty();

    assertThat(forwarded().body).isEqualTo("body");
    assertThat(forwarded().all("x-user")).containsExactly("u1");
    assertThat(forwarded().toString())
        .doesNotContain("admin")
        .doesNotContainIgnoringCase("x-other");
  }

  @Test
  void itsRefusalReachesTheClient() {
    service.answering(
        any -> ok("log in", "Location: /login", "Set-Cookie: a=1").replace("200 OK", "302 Found"));
    Message refusal = guardedBy(backendOf(service)).ask("GET /");
    assertThat(refusal.status()).isEqualTo(302);
    assertThat(refusal.body).isEqualTo("log in");
    assertThat(refusal.get("location")).isEqualTo("/login");
    assertThat(refusal.get("set-cookie")).isEqualTo("a=1");
    assertThat(origin.requests).isEmpty();
  }

  @Test
  void itFailsClosed() {
    service.answering(any -> ok("x".repeat(300_000)));
    settings.route(
        Route.builder()
            .path("/down")
            .filter(ForwardAuth.builder().build(backendOf(rig.refusing())))
            .to(backendOf(origin)));
    settings.route(
        Route.builder()
            .filter(ForwardAuth.builder().build(backendOf(service)))
            .to(backendOf(origin)));
    Wire client = listen();
    assertThat(client.ask("GET /down").status()).isEqualTo(503);
    assertThat(client.ask("GET /too-large").status()).isEqualTo(503);
    assertThat(origin.connections).isEmpty();
    assertLogged("filter_failed");
  }

  @Test
  void aSilentServiceGives504AndItsCallIsCancelled() {
    settings.filterTimeout(ofMillis(50));
    Backend auth = backendOf(service);
    assertThat(guardedBy(auth).ask("GET /").status()).isEqualTo(504);
    assertThat(auth.pool().members().get(0).inFlight()).isZero();
  }
}

package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.ok;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys for routes, logins and errors reach the library's features. */
class ApiGatewayKeysTest {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private final Origin app =
      rig.origin().answering(any -> ok("a".repeat(2000), "Content-Type: text/plain"));
  private final Origin spare = rig.origin().answering(any -> ok("spare", "X-User: checked"));
  private Gateway gateway;

  private GatewayPlan plan(String listener) {
    String file =
        """
        listeners:
        - bind: ["127.0.0.1:0", "127.0.0.1:0"]
        %s
        pools:
          app: {upstreams: ["%s"]}
          spare: {upstreams: ["%s"]}
          down: {upstreams: ["%s"]}
        """;
    return ConfigFile.parse(
        folder.resolve("gateway.yaml").toString(),
        file.formatted(listener.indent(2), app.upstream(), spare.upstream(), rig.refusing()));
  }

  private Wire start(String listener) {
    gateway = rig.own(Gateway.start(() -> plan(listener), Transport.best(), 1));
    return connect(0);
  }

  private Wire connect(int address) {
    return rig.connect(Integer.parseInt(gateway.addresses().get(address).split(":", -1)[1]));
  }

  @Test
  void aListenersAddressesShareItsLimitsAndItsErrors() {
    Wire first =
        start(
            """
            pool: app
            errors: {content-type: application/json, body: '{"error": "{error}"}'}
            filters: [compress, cors: {origins: "*"}, rate-limit: {requests: 1, per: 1h}]
            """);
    assertThat(first.ask("GET /", "Accept-Encoding: gzip").get("content-encoding"))
        .isEqualTo("gzip");
    Waits.get(gateway.reload());
    Message refusal = connect(1).ask("GET /");
    assertThat(refusal.body).isEqualTo("{\"error\": \"rate_limited\"}");
    assertThat(refusal.get("access-control-allow-origin")).isEqualTo("*");
  }

  @Test
  void routesMatchRewriteMirrorAndFallBack() {
    Wire client =
        start(
            """
            routes:
            - match: {path: "/u/{id}", method: [GET, HEAD], query: {v: "2"}, cookies: {c: "1"}}
              pool: app
              filters: [rewrite: "/v2/{path.id}", mirror: {pool: spare}]
            - {match: {path-regex: "^/down"}, pool: down, fallback: spare}
            - {match: {path: /inner}, pool: app, allow: [10.0.0.0/8]}
            - {match: {path: /asked}, pool: app, filters: [forward-auth: {pool: spare, copy-headers: [x-user]}]}
            """);
    assertThat(client.ask("GET /u/7?v=2", "Cookie: c=1").status()).isEqualTo(200);
    eventually(
        () -> assertThat(spare.requests).extracting(Message::target).containsExactly("/v2/7?v=2"));
    assertThat(client.ask("GET /u/7?v=2").status()).isEqualTo(404);
    assertThat(client.ask("GET /down").body).isEqualTo("spare");
    assertThat(client.ask("GET /inner").status()).isEqualTo(403);
    client.ask("GET /asked");
    assertThat(app.requests.get(1).get("x-user")).isEqualTo("checked");
  }

  @Test
  void fetchedKeysOutliveAReloadDuringTheirServersOutage() throws Exception {
    ECKey key = new ECKeyGenerator(Curve.P_256).generate();
    Origin login = rig.origin().answering(new JWKSet(key).toString());
    Date expiry = Date.from(Instant.now().plusSeconds(600));
    SignedJWT token =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.ES256),
            new JWTClaimsSet.Builder()
                .issuer("login")
                .audience("api")
                .subject("u1")
                .expirationTime(expiry)
                .build());
    token.sign(new ECDSASigner(key));
    Wire client =
        start(
            """
            pool: app
            filters:
            - jwt: {jwks: "http://%s/", issuer: login, audience: [other, api]}
            - request-headers: {set: {x-user: "{jwt.sub}"}}
            """
                .formatted(login.upstream()));
    assertThat(client.ask("GET /").status()).isEqualTo(401);
    client.ask("GET /", "Authorization: Bearer " + token.serialize());
    login.close();
    Waits.get(gateway.reload());
    client.ask("GET /", "Authorization: Bearer " + token.serialize());
    assertThat(app.requests).extracting(it -> it.get("x-user")).containsExactly("u1", "u1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          filters: [cors: {origins: "*", credentials: true}]      | cannot go with credentials
          filters: [jwt: {jwks: none.json, issuer: a}]            | none.json
          filters: [jwt: {jwks: "ftp://a/", issuer: a}]           | not an http or https URL
          filters: [mirror: {pool: spare, share: 10}]             | from 0 to 1
          filters: [fallback: nowhere]                            | unknown pool
          filters: [rewrite: "/a/{id}"]                           | {path.NAME}
          filters: [rate-limit: {requests: 1, key: {template: a}}] | no placeholder
          routes: [{match: {path: "/{a}{b}"}, pool: app}]         | a variable is a name in braces
          routes: [{match: {path-regex: "("}, pool: app}]         | not a regular expression
          routes: [{match: {path: /u/{id}}, pool: app}]           | quote text that has braces
          routes: [{match: {path: "/u/:id"}, pool: app}]          | write a variable as {id}
          routes: [{match: {method: []}, pool: app}]              | would match nothing
          routes: [{match: {host: [a.test, .b.test]}, pool: app}] | empty label
          """)
  void aWrongValueIsRefusedWithItsLine(String line, String cause) {
    assertThatThrownBy(() -> plan("pool: app\n" + line))
        .hasMessageContaining("gateway.yaml:4")
        .hasMessageContaining(cause);
  }
}

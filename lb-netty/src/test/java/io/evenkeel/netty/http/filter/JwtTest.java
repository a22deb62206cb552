package io.evenkeel.netty.http.filter;

import static io.evenkeel.netty.testing.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.OctetSequenceKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import io.evenkeel.netty.http.testing.FilterResult;
import io.evenkeel.netty.http.testing.FilterTester;
import io.evenkeel.netty.testing.Rig;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JwtTest {
  private static final String ISSUER = "https://login.test";
  private static final RSAKey FIRST = rsa("first");
  private static final RSAKey SECOND = rsa("second");

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private final AtomicLong now = new AtomicLong();
  private final AtomicInteger reads = new AtomicInteger();
  private volatile JWK published = FIRST;
  private final JwtKeys keys = new JwtKeys("test", this::read, now::get);

  private KeySet read() throws IOException {
    reads.incrementAndGet();
    if (published == null) {
      throw new IOException("expected by the test");
    }
    return new KeySet(new JWKSet(published.toPublicJWK()));
  }

  private static RSAKey rsa(String id) {
    try {
      return new RSAKeyGenerator(2048).keyID(id).generate();
    } catch (JOSEException failure) {
      throw new AssertionError(failure);
    }
  }

  private static Date in(int seconds) {
    return Date.from(Instant.now().plusSeconds(seconds));
  }

  private static JWTClaimsSet.Builder claims() {
    return new JWTClaimsSet.Builder()
        .issuer(ISSUER)
        .audience("api")
        .subject("u1")
        .expirationTime(in(600));
  }

  private static String sign(
      JWTClaimsSet.Builder claims, JWSAlgorithm algorithm, String id, JWSSigner signer)
      throws JOSEException {
    SignedJWT token =
        new SignedJWT(new JWSHeader.Builder(algorithm).keyID(id).build(), claims.build());
    token.sign(signer);
    return token.serialize();
  }

  private static String sign(JWTClaimsSet.Builder claims, RSAKey key) throws JOSEException {
    return sign(claims, JWSAlgorithm.RS256, key.getKeyID(), new RSASSASigner(key));
  }

  private static FilterTester guardedBy(JwtKeys keys) {
    return FilterTester.of(
        Jwt.builder(keys, ISSUER).audience("api").build(),
        Filters.setRequestHeader("x-user", Template.parse("{jwt.sub}")));
  }

  private static FilterResult present(JwtKeys keys, String token) {
    return guardedBy(keys).header("authorization", "bearer " + token).send("GET", "/");
  }

  @Test
  void aValidTokenPassesWithItsClaims() throws Exception {
    assertThat(
            present(keys, sign(claims(), FIRST)).forwarded().orElseThrow().headers().get("x-user"))
        .isEqualTo("u1");
  }

  @Test
  void aRememberedSignatureSparesNoOtherCheck() throws Exception {
    String good = sign(claims(), FIRST);
    assertThat(present(keys, good).forwarded()).isPresent();
    String[] parts = good.split("\\.", -1);
    String otherClaims = sign(claims().subject("admin"), FIRST).split("\\.", -1)[1];
    assertThat(present(keys, parts[0] + "." + otherClaims + "." + parts[2]).status())
        .isEqualTo(401);
    FilterTester elsewhere = FilterTester.of(Jwt.builder(keys, ISSUER).audience("other").build());
    assertThat(elsewhere.header("authorization", "Bearer " + good).send("GET", "/").status())
        .isEqualTo(401);
    String expired = sign(claims().expirationTime(in(-30)), FIRST);
    assertThat(present(keys, expired).status()).isEqualTo(401);
    assertThat(present(keys, expired).status()).isEqualTo(401);
  }

  @Test
  void withoutATokenTheClientIsToldWhatToSend() {
    FilterResult result = guardedBy(keys).header("authorization", "Basic YTpi").send("GET", "/");
    assertThat(result.status()).isEqualTo(401);
    assertThat(result.response().headers().get("www-authenticate")).isEqualTo("Bearer");
    assertThat(result.access().failure()).contains("unauthorized");
  }

  @Test
  void everyFlawGets401() throws Exception {
    String good = sign(claims(), FIRST);
    List<String> flawed =
        List.of(
            sign(claims().issuer("https://other.test"), FIRST),
            sign(claims().audience("other"), FIRST),
            sign(claims().audience((String) null), FIRST),
            sign(claims().expirationTime(in(-30)), FIRST),
            sign(claims().expirationTime(null), FIRST),
            sign(claims().notBeforeTime(in(300)), FIRST),
            sign(claims(), JWSAlgorithm.RS256, "first", new RSASSASigner(SECOND)),
            sign(
                claims(),
                JWSAlgorithm.HS256,
                "first",
                new MACSigner(FIRST.toPublicKey().getEncoded())),
            new PlainJWT(claims().build()).serialize(),
            good.substring(0, good.lastIndexOf('.') + 1),
            "bnVsbA.bnVsbA.x",
            "nonsense");
    for (String token : flawed) {
      FilterResult result = present(keys, token);
      assertThat(result.status()).as(token).isEqualTo(401);
      assertThat(result.response().headers().get("www-authenticate"))
          .startsWith("Bearer error=\"invalid_token\"");
    }
    assertThat(
            guardedBy(keys)
                .header("authorization", "Bearer " + good)
                .header("authorization", "Bearer forged")
                .send("GET", "/")
                .status())
        .isEqualTo(401);
  }

  @Test
  void aRefusalNamesTheClaimAndNotWhatIsExpected() throws Exception {
    assertThat(present(keys, sign(claims().expirationTime(in(-30)), FIRST)).text())
        .containsIgnoringCase("expired");
    assertThat(present(keys, sign(claims().issuer("a"), FIRST)).text())
        .contains("iss")
        .doesNotContain("login.test");
  }

  @Test
  void withoutAnAudienceOnlyTokensForNoneAreValid() throws Exception {
    Jwt jwt = Jwt.builder(keys, ISSUER).build();
    assertThat(
            FilterTester.of(jwt)
                .header("authorization", "Bearer " + sign(claims(), FIRST))
                .send("GET", "/")
                .status())
        .isEqualTo(401);
    assertThat(
            FilterTester.of(jwt)
                .header("authorization", "Bearer " + sign(claims().audience((String) null), FIRST))
                .send("GET", "/")
                .status())
        .isEqualTo(200);
  }

  @Test
  void aNewKeyIsFetchedAtOnceButForgedTokensCauseFewFetches() throws Exception {
    present(keys, sign(claims(), FIRST));
    published = SECOND;
    assertThat(present(keys, sign(claims(), SECOND)).status()).isEqualTo(200);
    for (int count = 0; count < 3; count++) {
      assertThat(present(keys, sign(claims(), FIRST)).status()).isEqualTo(401);
    }
    assertThat(reads).hasValue(2);
  }

  @Test
  void aWithdrawnKeyExpiresButAnOutageLocksNobodyOut() throws Exception {
    String token = sign(claims(), FIRST);
    published = null;
    assertThat(present(keys, token).status()).isEqualTo(503);

    published = FIRST;
    now.addAndGet(SECONDS.toNanos(2));
    assertThat(present(keys, token).status()).isEqualTo(200);

    published = null;
    now.addAndGet(SECONDS.toNanos(400));
    assertThat(present(keys, token).status()).isEqualTo(200);

    published = SECOND;
    now.addAndGet(SECONDS.toNanos(10));
    eventually(() -> assertThat(present(keys, token).status()).isEqualTo(401));
  }

  @Test
  void secretsAreTakenFromAFileButNotFromAUrl() throws Exception {
    OctetSequenceKey secret = new OctetSequenceKeyGenerator(256).keyID("secret").generate();
    ECKey curve = new ECKeyGenerator(Curve.P_256).keyID("curve").generate();
    String set = new JWKSet(List.<JWK>of(secret, curve.toPublicJWK())).toString(false);
    JwtKeys file =
        JwtKeys.file(Files.writeString(folder.resolve("keys.json"), "\uFEFF" + set + "\r\n"));
    JwtKeys url =
        JwtKeys.url(
            URI.create("http://" + rig.origin().answering(set).upstream().authority() + "/keys"));
    String bySecret = sign(claims(), JWSAlgorithm.HS256, "secret", new MACSigner(secret));
    String byCurve = sign(claims(), JWSAlgorithm.ES256, "curve", new ECDSASigner(curve));
    assertThat(present(file, bySecret).status()).isEqualTo(200);
    assertThat(present(url, bySecret).status()).isEqualTo(401);
    assertThat(present(url, byCurve).status()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{\"keys\": []}", "-----BEGIN PUBLIC KEY-----"})
  void aFileWithoutKeysIsRefusedByName(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("keys.json"), text);
    assertThatThrownBy(() -> JwtKeys.file(file))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("keys.json");
  }
}

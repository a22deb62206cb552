package io.evenkeel.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** JSON Web Tokens for a number of users, signed with a new RSA key of 2,048 bits. */
public final class Tokens {
  public static final String ISSUER = "https://login.test";
  public static final String AUDIENCE = "api";

  /** The public key, in the forms that the gateway and HAProxy read. */
  public static final String KEY_SET_FILE = "keys.json";

  public static final String PEM_FILE = "keys.pem";

  private final RSAPublicKey key;
  private final List<String> signed = new ArrayList<>();

  Tokens(int users) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      KeyPair pair = generator.generateKeyPair();
      key = (RSAPublicKey) pair.getPublic();
      Signature signer = Signature.getInstance("SHA256withRSA");
      signer.initSign(pair.getPrivate());
      for (int user = 0; user < users; user++) {
        String text = unsigned(user);
        signer.update(text.getBytes(UTF_8));
        signed.add(text + "." + encode(signer.sign()));
      }
    } catch (GeneralSecurityException e) {
      throw new BenchmarkException("Cannot sign tokens: " + e, e);
    }
  }

  private static String unsigned(int user) {
    String claims =
        """
        {"iss":"%s","aud":"%s","sub":"user-%s","scope":"orders:read","exp":%s}"""
            .formatted(
                ISSUER, AUDIENCE, user, Instant.now().plus(Duration.ofDays(1)).getEpochSecond());
    return encode("{\"alg\":\"RS256\"}".getBytes(UTF_8)) + "." + encode(claims.getBytes(UTF_8));
  }

  List<String> signed() {
    return signed;
  }

  void writeKeys(Sandbox sandbox) throws IOException, InterruptedException {
    byte[] modulus = key.getModulus().toByteArray(); // its first byte is only the sign
    sandbox.write(
        KEY_SET_FILE,
        """
        {"keys": [{"kty": "RSA", "n": "%s", "e": "%s"}]}"""
            .formatted(
                encode(Arrays.copyOfRange(modulus, 1, modulus.length)),
                encode(key.getPublicExponent().toByteArray())));
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key.getEncoded());
    sandbox.write(PEM_FILE, "-----BEGIN PUBLIC KEY-----\n" + body + "\n-----END PUBLIC KEY-----\n");
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}

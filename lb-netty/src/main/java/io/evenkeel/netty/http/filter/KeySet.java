package io.evenkeel.netty.http.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyType;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.Key;
import java.text.ParseException;
import java.util.Set;

/** One reading of a JSON Web Key Set. Thread-safe. */
final class KeySet {
  private static final int LARGEST = 1 << 20;
  private static final int TIMEOUT_MILLIS = 4000;
  private static final Set<KeyType> USABLE = Set.of(KeyType.RSA, KeyType.EC, KeyType.OCT);

  private final DefaultJWSVerifierFactory verifiers = new DefaultJWSVerifierFactory();

  /**
   * It offers a key only for algorithms of the key's own kind, so a public key is never a secret.
   */
  private final JWSVerificationKeySelector<SecurityContext> selector;

  /** It goes with this reading, so a key that is withdrawn takes its tokens along. */
  private final SignedTokens signed = new SignedTokens();

  KeySet(JWKSet keys) throws IOException {
    if (keys.getKeys().stream()
        .noneMatch(
            key ->
                USABLE.contains(key.getKeyType()) && !KeyUse.ENCRYPTION.equals(key.getKeyUse()))) {
      throw new IOException("the set has no RSA, EC or secret key for signatures");
    }
    Set<JWSAlgorithm> algorithms = verifiers.supportedJWSAlgorithms();
    selector = new JWSVerificationKeySelector<>(algorithms, new ImmutableJWKSet<>(keys));
  }

  static KeySet read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new IOException("the file is larger than 1 MiB");
      }
      return new KeySet(JWKSet.parse(new String(bytes, UTF_8).replace("\uFEFF", "")));
    } catch (NoSuchFileException absent) {
      throw new IOException("there is no such file", absent);
    } catch (ParseException | RuntimeException malformed) {
      throw notAKeySet(malformed); // Nimbus throws a NullPointerException for "null"
    }
  }

  /** A secret that anybody can fetch proves nothing, so only public keys are kept. */
  static KeySet fetch(URI url) throws IOException {
    try {
      return new KeySet(
          JWKSet.load(url.toURL(), TIMEOUT_MILLIS, TIMEOUT_MILLIS, LARGEST).toPublicJWKSet());
    } catch (ParseException malformed) {
      throw notAKeySet(malformed);
    }
  }

  private static IOException notAKeySet(Exception cause) {
    return new IOException(
        "it is not a JSON Web Key Set in UTF-8, such as {\"keys\": [...]} ("
            + cause.getMessage()
            + ")",
        cause);
  }

  boolean hasSigned(SignedJWT token) {
    return signed.verify(token.getParsedString(), () -> anyKeyVerifies(token));
  }

  private boolean anyKeyVerifies(SignedJWT token) {
    try {
      for (Key key : selector.selectJWSKeys(token.getHeader(), null)) {
        if (verifies(key, token)) {
          return true;
        }
      }
      return false;
    } catch (JOSEException unusable) {
      return false;
    }
  }

  private boolean verifies(Key key, SignedJWT token) {
    try {
      return token.verify(verifiers.createJWSVerifier(token.getHeader(), key));
    } catch (JOSEException unsuitable) {
      return false; // as for a key on another curve, while a later one may suit
    }
  }
}

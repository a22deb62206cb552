package io.evenkeel.netty.http.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.upstream.Upstream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Turns an upstream into a token that only a holder of the secret can read or make.
 *
 * <p>The address is padded and encrypted, and its HMAC serves as both the IV and the authentication
 * tag. So one upstream always has one token, in any process, and no list of members is needed to
 * read it.
 */
final class UpstreamTokens {
  private static final int BLOCK = 16;
  private static final int PADDED_TO = 32;
  private static final int LONGEST_TOKEN = 512;
  private static final int MOST_REMEMBERED = 20_000;

  private final SecretKeySpec macKey;
  private final SecretKeySpec cipherKey;

  /** A cache of decoded tokens. Only valid ones are added, so forged tokens cannot make it grow. */
  private final Map<String, Upstream> remembered = new ConcurrentHashMap<>();

  UpstreamTokens(String secret) {
    SecretKeySpec master = new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256");
    macKey = new SecretKeySpec(mac(master, "seal".getBytes(UTF_8)), "HmacSHA256");
    cipherKey = new SecretKeySpec(mac(master, "cipher".getBytes(UTF_8)), "AES");
  }

  String tokenOf(Upstream upstream) {
    byte[] address = upstream.authority().getBytes(UTF_8);
    byte[] plain = Arrays.copyOf(address, (address.length / PADDED_TO + 1) * PADDED_TO);
    byte[] seal = mac(macKey, plain);
    byte[] token =
        ByteBuffer.allocate(BLOCK + plain.length).put(seal).put(crypt(seal, plain)).array();
    return Base64.getUrlEncoder().withoutPadding().encodeToString(token);
  }

  /** Decodes a token, or returns null if it was not made with this secret. */
  @Nullable Upstream upstreamOf(String token) {
    Upstream upstream = remembered.get(token);
    if (upstream != null || token.length() > LONGEST_TOKEN) {
      return upstream;
    }
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(token);
      byte[] seal = Arrays.copyOf(bytes, BLOCK);
      byte[] plain = crypt(seal, Arrays.copyOfRange(bytes, BLOCK, bytes.length));
      if (!MessageDigest.isEqual(seal, mac(macKey, plain))) {
        return null;
      }
      upstream = Upstream.of(new String(plain, UTF_8).trim());
    } catch (IllegalArgumentException malformed) {
      return null;
    }
    if (remembered.size() >= MOST_REMEMBERED) {
      remembered.clear();
    }
    remembered.put(token, upstream);
    return upstream;
  }

  private byte[] crypt(byte[] seal, byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(Cipher.ENCRYPT_MODE, cipherKey, new IvParameterSpec(seal));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException missing) {
      throw new IllegalStateException("this JDK lacks AES", missing);
    }
  }

  private static byte[] mac(SecretKeySpec key, byte[] input) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(key);
      return Arrays.copyOf(mac.doFinal(input), BLOCK);
    } catch (GeneralSecurityException missing) {
      throw new IllegalStateException("this JDK lacks HmacSHA256", missing);
    }
  }
}

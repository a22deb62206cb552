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
 * Turns a session into a token that only a holder of the secret can read or make.
 *
 * <p>The address, a zero byte and the two ids are padded and encrypted, and their HMAC serves as
 * both the IV and the authentication tag. So one session always has one token, in any process, and
 * no list of members is needed to read it.
 */
final class SessionTokens {
  private static final int BLOCK = 16;
  private static final int IDS = 2 * Integer.BYTES;
  private static final int PADDED_TO = 32;
  private static final int LONGEST_TOKEN = 512;
  private static final int MOST_REMEMBERED = 20_000;

  private final SecretKeySpec macKey;
  private final SecretKeySpec cipherKey;

  /** A cache of decoded tokens. Only valid ones are added, so forged tokens cannot make it grow. */
  private final Map<String, Session> remembered = new ConcurrentHashMap<>();

  SessionTokens(String secret) {
    SecretKeySpec master = new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256");
    macKey = new SecretKeySpec(mac(master, "seal".getBytes(UTF_8)), "HmacSHA256");
    cipherKey = new SecretKeySpec(mac(master, "cipher".getBytes(UTF_8)), "AES");
  }

  String tokenOf(Session session) {
    byte[] plain = encode(session);
    byte[] seal = mac(macKey, plain);
    byte[] token =
        ByteBuffer.allocate(BLOCK + plain.length).put(seal).put(crypt(seal, plain)).array();
    return Base64.getUrlEncoder().withoutPadding().encodeToString(token);
  }

  /** Decodes a token, or returns null if it was not made with this secret. */
  @Nullable Session sessionOf(String token) {
    Session session = remembered.get(token);
    if (session != null || token.length() > LONGEST_TOKEN) {
      return session;
    }
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(token);
      byte[] seal = Arrays.copyOf(bytes, BLOCK);
      byte[] plain = crypt(seal, Arrays.copyOfRange(bytes, BLOCK, bytes.length));
      if (!MessageDigest.isEqual(seal, mac(macKey, plain))) {
        return null;
      }
      session = decode(plain);
    } catch (IllegalArgumentException malformed) {
      return null;
    }
    if (remembered.size() >= MOST_REMEMBERED) {
      remembered.clear();
    }
    remembered.put(token, session);
    return session;
  }

  private static byte[] encode(Session session) {
    byte[] address = session.upstream().authority().getBytes(UTF_8);
    return ByteBuffer.allocate(((address.length + IDS) / PADDED_TO + 1) * PADDED_TO)
        .put(address)
        .put((byte) 0)
        .putInt(session.pool())
        .putInt(session.scope())
        .array();
  }

  /** Ids that the text lacks are read as zeros, and so as unknown. */
  private static Session decode(byte[] plain) {
    byte[] padded = Arrays.copyOf(plain, plain.length + 1 + IDS);
    int end = 0;
    while (padded[end] != 0) {
      end++;
    }
    ByteBuffer ids = ByteBuffer.wrap(padded, end + 1, IDS);
    return new Session(Upstream.of(new String(plain, 0, end, UTF_8)), ids.getInt(), ids.getInt());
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

package io.evenkeel.netty.http.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * Remembers the tokens whose signatures one set of keys has verified. A client sends the same token
 * many times, and an RSA signature costs more than the rest of a request. It keeps digests, so that
 * neither a heap dump nor the time that a lookup takes gives a token away. Thread-safe.
 */
final class SignedTokens {
  /** So many take about 2 MiB. */
  static final int MOST = 16_384;

  private final Set<ByteBuffer> digests = ConcurrentHashMap.newKeySet();

  /** Asks the check unless it has accepted this token before. A refusal is never remembered. */
  boolean verify(String token, BooleanSupplier check) {
    ByteBuffer digest = digestOf(token);
    if (digests.contains(digest)) {
      return true;
    }
    if (!check.getAsBoolean()) {
      return false;
    }
    if (digests.size() >= MOST) {
      digests.clear(); // the tokens that are still in use come back with their next request
    }
    digests.add(digest);
    return true;
  }

  private static ByteBuffer digestOf(String token) {
    try {
      return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException("every JVM has SHA-256", impossible);
    }
  }
}

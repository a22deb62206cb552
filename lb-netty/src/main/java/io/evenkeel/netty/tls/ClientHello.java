package io.evenkeel.netty.tls;

import static io.netty.buffer.Unpooled.EMPTY_BUFFER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client says that it can do. This only guides the choice of a certificate and a provider:
 * the TLS engine reads the hello again, and judges it. It is valid as long as the buffer that it
 * was read from.
 */
final class ClientHello {
  private static final int VERSION_AND_RANDOM = 34;
  private static final int SUPPORTED_GROUPS = 10;
  private static final int SIGNATURE_ALGORITHMS = 13;
  private static final int ALPN = 16;
  private static final int SUPPORTED_VERSIONS = 43;
  private static final int TLS_1_3 = 0x0304;

  // TLS 1.2's suites with ECDHE and either AES-GCM or ChaCha20, by the key that signs for them.
  private static final List<Integer> RSA_SUITES = List.of(0xc02f, 0xc030, 0xcca8);
  private static final List<Integer> ECDSA_SUITES = List.of(0xc02b, 0xc02c, 0xcca9);

  // TLS 1.2 also takes RSA with PKCS #1 padding, and ECDSA with any hash on any curve.
  private static final List<Integer> PKCS1_SCHEMES = List.of(0x0401, 0x0501, 0x0601);
  private static final List<Integer> ECDSA_SCHEMES = List.of(0x0403, 0x0503, 0x0603);

  private final ByteBuf suites;
  private ByteBuf groups = EMPTY_BUFFER;
  private ByteBuf schemes = EMPTY_BUFFER;
  private ByteBuf protocols = EMPTY_BUFFER;
  private ByteBuf versions = EMPTY_BUFFER;

  /**
   * Reads as much as is well-formed, without moving the buffer's indexes.
   *
   * @param body the message without its header, or null if the client sent something else
   */
  ClientHello(@Nullable ByteBuf body) {
    ByteBuf in = body == null ? EMPTY_BUFFER : body.slice();
    in.skipBytes(Math.min(VERSION_AND_RANDOM, in.readableBytes()));
    vector(in, 1); // the session's id
    suites = vector(in, 2);
    vector(in, 1); // compression methods
    for (ByteBuf extensions = vector(in, 2); extensions.isReadable(2); ) {
      int type = extensions.readUnsignedShort();
      ByteBuf data = vector(extensions, 2);
      switch (type) {
        case SUPPORTED_GROUPS -> groups = vector(data, 2);
        case SIGNATURE_ALGORITHMS -> schemes = vector(data, 2);
        case ALPN -> protocols = vector(data, 2);
        case SUPPORTED_VERSIONS -> versions = vector(data, 1);
        default -> {}
      }
    }
  }

  /** Reads a length of one or two bytes, and then that many bytes, or as many as there are. */
  private static ByteBuf vector(ByteBuf in, int lengthBytes) {
    int length = 0;
    for (int read = 0; read < lengthBytes && in.isReadable(); read++) {
      length = length << 8 | in.readUnsignedByte();
    }
    return in.readSlice(Math.min(length, in.readableBytes()));
  }

  boolean speaksTls13() {
    return has(versions, TLS_1_3);
  }

  /** Whether the client offers this protocol by ALPN. */
  boolean offers(String protocol) {
    for (ByteBuf names = protocols.slice(); names.isReadable(); ) {
      if (vector(names, 1).toString(ISO_8859_1).equals(protocol)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the client can verify such a key, under a cipher suite that HTTP/2 permits. */
  boolean accepts(KeyType key) {
    if (speaksTls13()) {
      return hasAny(schemes, key.schemes);
    }
    if (!hasAny(suites, key.isRsa() ? RSA_SUITES : ECDSA_SUITES)) {
      return false;
    }
    if (key.curve != 0) {
      return hasAny(schemes, ECDSA_SCHEMES) && (!groups.isReadable() || has(groups, key.curve));
    }
    return hasAny(schemes, key.schemes) || (key == KeyType.RSA && hasAny(schemes, PKCS1_SCHEMES));
  }

  private static boolean hasAny(ByteBuf list, List<Integer> codes) {
    return codes.stream().anyMatch(code -> has(list, code));
  }

  private static boolean has(ByteBuf list, int code) {
    for (int at = 0; at + 2 <= list.readableBytes(); at += 2) {
      if (list.getUnsignedShort(at) == code) {
        return true;
      }
    }
    return false;
  }
}

package io.evenkeel.netty.tls;

import io.evenkeel.core.internal.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.security.auth.x500.X500Principal;

/** A certificate chain, with the private key that belongs to its first certificate. */
record Identity(List<X509Certificate> chain, PrivateKey key, KeyType type) {
  static Identity read(Path certificateFile, Path keyFile) {
    PemFile certificates = new PemFile(certificateFile);
    List<X509Certificate> chain = certificates.certificates();
    PublicKey certified = chain.get(0).getPublicKey();
    KeyType type = typeOf(certified, certificates);
    PemFile keys = new PemFile(keyFile);
    PemFile.Block block = keys.privateKey();
    byte[] der = keys.decode(block);
    try {
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(
                      block.label().equals("PRIVATE KEY") ? der : asPkcs8(der, certified)));
      if (signsFor(key, certified, type)) {
        return new Identity(inOrder(chain, certificates), key, type);
      }
    } catch (GeneralSecurityException otherKind) {
      // A key of another algorithm does not match either, and gets the same error.
    }
    throw keys.error("this is not the key of the first certificate in " + certificateFile);
  }

  private static KeyType typeOf(PublicKey certified, PemFile file) {
    try {
      return KeyType.of(certified);
    } catch (GeneralSecurityException | IOException unusable) {
      throw file.error("TLS cannot use the first certificate's key: " + unusable.getMessage());
    }
  }

  /**
   * Orders the chain so that each certificate occurs once and is followed by its issuer, since the
   * JDK's key store takes no other chain. Files that were joined by hand often have the issuers
   * twice, or the other way round.
   */
  private static List<X509Certificate> inOrder(List<X509Certificate> listed, PemFile file) {
    Map<X500Principal, Deque<X509Certificate>> unplaced = new LinkedHashMap<>();
    listed.stream()
        .distinct()
        .skip(1)
        .forEach(
            each ->
                unplaced
                    .computeIfAbsent(each.getSubjectX500Principal(), subject -> new ArrayDeque<>())
                    .add(each));
    List<X509Certificate> chain = new ArrayList<>();
    for (X509Certificate next = listed.get(0); next != null; ) {
      chain.add(next);
      Deque<X509Certificate> issuers = unplaced.get(next.getIssuerX500Principal());
      next = issuers == null ? null : issuers.poll();
    }
    unplaced.forEach(
        (subject, left) -> {
          if (!left.isEmpty()) {
            throw file.error(
                "a certificate of "
                    + Text.quoted(subject.getName())
                    + " is not among the issuers of the first; remove it");
          }
        });
    return List.copyOf(chain);
  }

  /** The DNS names that the certificate is for, in lower case. */
  List<String> names() {
    return ServerNames.of(chain.get(0));
  }

  /** Whether both certificates have the same alternative names, or the same subject if none. */
  boolean hasNamesOf(Identity other) {
    return allNames().equals(other.allNames());
  }

  private Set<?> allNames() {
    List<List<?>> names = ServerNames.alternativeNames(chain.get(0));
    return names.isEmpty() ? Set.of(chain.get(0).getSubjectX500Principal()) : Set.copyOf(names);
  }

  private static boolean signsFor(PrivateKey key, PublicKey certified, KeyType type)
      throws GeneralSecurityException {
    Signature signature = type.newSignature(certified);
    signature.initSign(key);
    signature.update((byte) 0);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    signature.update((byte) 0);
    return signature.verify(signed);
  }

  /**
   * Wraps an "RSA PRIVATE KEY" or "EC PRIVATE KEY" with its algorithm's identifier to make PKCS #8,
   * the only form that the JDK reads. The identifier is the first element of the certificate's
   * encoded public key.
   */
  private static byte[] asPkcs8(byte[] bareKey, PublicKey certified) {
    byte[] info = certified.getEncoded();
    int start = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + (info[start + 1] & 0x7f));
    byte[] version = {0x02, 0x01, 0x00};
    return element(0x30, version, algorithm, element(0x04, bareKey));
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream der = new ByteArrayOutputStream();
    der.write(tag);
    if (length > 0xff) {
      der.write(0x82);
      der.write(length >> 8);
    } else if (length > 0x7f) {
      der.write(0x81);
    }
    der.write(length);
    Arrays.stream(parts).forEach(der::writeBytes);
    return der.toByteArray();
  }
}

package io.evenkeel.netty.tls;

import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.EdECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The kinds of key that can sign a handshake, with their codes in TLS's registries. */
enum KeyType {
  P256("SHA256withECDSA", 23, 0x0403),
  P384("SHA384withECDSA", 24, 0x0503),
  P521("SHA512withECDSA", 25, 0x0603),
  ED25519("Ed25519", 0, 0x0807),
  ED448("Ed448", 0, 0x0808),
  RSA_PSS("RSASSA-PSS", 0, 0x0809, 0x080a, 0x080b),
  RSA("SHA256withRSA", 0, 0x0804, 0x0805, 0x0806);

  /** By the curve's object identifier in DER, since its name differs between JDKs. */
  private static final Map<String, KeyType> BY_CURVE =
      Map.of("06082a8648ce3d030107", P256, "06052b81040022", P384, "06052b81040023", P521);

  private static final Map<String, Integer> PSS_SALT_LENGTHS =
      Map.of("SHA-256", 32, "SHA-384", 48, "SHA-512", 64);

  private final String algorithm;

  /** The named group of an ECDSA key, and zero for any other. */
  final int curve;

  /** The signature schemes with which TLS 1.3 can use the key. */
  @SuppressWarnings("ImmutableEnumChecker") // the list is unmodifiable
  final List<Integer> schemes;

  KeyType(String algorithm, int curve, Integer... schemes) {
    this.algorithm = algorithm;
    this.curve = curve;
    this.schemes = List.of(schemes);
  }

  /** Throws, with a message for the user, if TLS cannot use the key. */
  static KeyType of(PublicKey key) throws GeneralSecurityException, IOException {
    KeyType type = null;
    if (key instanceof ECPublicKey ec) {
      AlgorithmParameters curve = AlgorithmParameters.getInstance("EC");
      curve.init(ec.getParams());
      type = BY_CURVE.get(HexFormat.of().formatHex(curve.getEncoded()));
    } else if (key instanceof EdECPublicKey edwards) {
      type = edwards.getParams().getName().equals("Ed25519") ? ED25519 : ED448;
    } else if (key instanceof RSAPublicKey rsa) {
      type = key.getAlgorithm().equals("RSA") ? RSA : RSA_PSS;
      if (rsa.getParams() instanceof PSSParameterSpec restriction && !suitsTls(restriction)) {
        throw new InvalidKeyException(
            "an RSA-PSS key must allow SHA-256, SHA-384 or SHA-512 for both the message and"
                + " MGF1, with a salt as long as that hash");
      }
    }
    if (type == null) {
      throw new InvalidKeyException(
          "it must be RSA, RSA-PSS, Ed25519, Ed448, or ECDSA on P-256, P-384 or P-521");
    }
    return type;
  }

  private static boolean suitsTls(PSSParameterSpec restriction) {
    String hash = restriction.getDigestAlgorithm();
    return restriction.getSaltLength() <= PSS_SALT_LENGTHS.getOrDefault(hash, -1)
        && restriction.getMGFParameters() instanceof MGF1ParameterSpec mask
        && mask.getDigestAlgorithm().equals(hash);
  }

  boolean isRsa() {
    return this == RSA || this == RSA_PSS;
  }

  /** Netty hands BoringSSL no other kind of key. */
  boolean suitsBoringSsl() {
    return this == RSA || curve != 0;
  }

  Signature newSignature(PublicKey key) throws GeneralSecurityException {
    Signature signature = Signature.getInstance(algorithm);
    if (this == RSA_PSS) {
      signature.setParameter(
          ((RSAPublicKey) key).getParams() instanceof PSSParameterSpec restriction
              ? restriction
              : new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
    }
    return signature;
  }
}

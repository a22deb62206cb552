package io.evenkeel.netty.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A PEM file gives all its certificates and their key, or an error that names it. */
public class PemFuzzTest {

  private static final Path FILE = scratchFile();
  private static final Pattern BEGIN = Pattern.compile("-----BEGIN CERTIFICATE-----");

  static List<String> seeds() throws Exception {
    X509Bundle bundle =
        new CertificateBuilder()
            .subject("CN=a")
            .addSanDnsName("a.test")
            .setIsCertificateAuthority(true)
            .buildSelfSigned();
    String certificate = bundle.getCertificatePEM();
    String key = bundle.getPrivateKeyPEM();
    return List.of(
        certificate + key,
        "Bag Attributes\n" + key + certificate + certificate,
        certificate + key.replace("PRIVATE", "EC PRIVATE"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Files.write(FILE, input);
    Identity identity;
    try {
      identity = Identity.read(FILE, FILE);
    } catch (IllegalArgumentException refused) {
      assertThat(refused.getMessage()).startsWith(FILE + ": ").doesNotContainPattern("\\p{Cc}");
      return;
    }
    List<X509Certificate> listed = new PemFile(FILE).certificates();
    assertThat(identity.chain())
        .doesNotHaveDuplicates()
        .hasSameElementsAs(listed)
        .startsWith(listed.get(0));
    assertThat(listed)
        .hasSize((int) BEGIN.matcher(new String(input, ISO_8859_1)).results().count());
    assertThat(identity.key().getAlgorithm())
        .isEqualTo(identity.chain().get(0).getPublicKey().getAlgorithm());
  }

  private static Path scratchFile() {
    try {
      Path file = Files.createTempFile("fuzz", ".pem");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

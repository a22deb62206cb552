package io.evenkeel.netty.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.netty.testing.Pki;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as OpenSSL really writes them. */
class PemTest {
  @TempDir Path folder;

  private void openssl(String arguments) throws Exception {
    List<String> command =
        Stream.concat(Stream.of("openssl"), Stream.of(arguments.split(" "))).toList();
    try {
      Process process =
          new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
    } catch (IOException missing) {
      Assumptions.abort("needs openssl");
    }
  }

  private Path certify(String makeKey) throws Exception {
    openssl(makeKey);
    openssl(
        "req -x509 -key key.pem -out cert.pem -subj /CN=a.test -addext subjectAltName=DNS:A.test");
    return folder.resolve("cert.pem");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "genrsa -out key.pem 2048",
        "genrsa -traditional -out key.pem 2048",
        "ecparam -genkey -name prime256v1 -out key.pem",
        "ecparam -genkey -name secp384r1 -noout -out key.pem",
        "genpkey -algorithm ed25519 -out key.pem"
      })
  void everyKindOfKeyIsReadAloneOrBesideItsCertificate(String makeKey) throws Exception {
    Path certificate = certify(makeKey);
    Path key = folder.resolve("key.pem");
    assertThat(Identity.read(certificate, key).names()).containsExactly("a.test");

    String both =
        "\uFEFFBag Attributes\n"
            + Files.readString(key)
            + "\nsubject=CN = a\n"
            + Files.readString(certificate);
    Path saved = Files.writeString(folder.resolve("both.pem"), both.replace("\n", "\r\n"));
    assertThat(Identity.read(saved, saved).key()).isEqualTo(Identity.read(certificate, key).key());
  }

  @Test
  void aWrongFileIsNamedWithItsFault() throws Exception {
    Path certificate = certify("ecparam -genkey -name prime256v1 -out key.pem");
    openssl("ecparam -genkey -name prime256v1 -out other.pem");
    openssl("genrsa -traditional -out rsa.pem 2048");
    openssl("pkey -in key.pem -aes128 -passout pass:secret -out locked.pem");
    Map<String, String> faults =
        Map.of(
            "other.pem", "this is not the key of",
            "rsa.pem", "this is not the key of",
            "locked.pem", "the key has a passphrase",
            "cert.pem", "it has no PEM block 'BEGIN PRIVATE KEY'",
            "missing.pem", "there is no such file");
    faults.forEach(
        (file, fault) ->
            assertThatIllegalArgumentException()
                .isThrownBy(
                    () -> ServerTls.builder().certificate(certificate, folder.resolve(file)))
                .withMessageContaining(file + ": " + fault));
  }

  @Test
  void aBlockThatIsCutShortOrCommentedOutIsAnError() throws IOException {
    String whole = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    Path cut = Files.writeString(folder.resolve("cut.pem"), whole + whole.substring(0, 30));
    Path off = Files.writeString(folder.resolve("off.pem"), whole.replaceAll("(?m)^", "# "));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> new PemFile(cut))
        .withMessageEndingWith("PEM block 2 has no matching END line");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new PemFile(off))
        .withMessageContaining("PEM block 1 is commented out");
  }

  @Test
  void aFileMayBeInUtf16() throws Exception {
    Path plain = new Pki(folder).ca;
    Path wide =
        Files.writeString(
            folder.resolve("wide.pem"),
            "\uFEFF" + Files.readString(plain),
            StandardCharsets.UTF_16LE);

    assertThat(new PemFile(wide).certificates()).isEqualTo(new PemFile(plain).certificates());
  }

  @Test
  void issuersMayBeRepeatedOrOutOfOrderButNotStrangers() throws Exception {
    CertificateBuilder authority = new CertificateBuilder().setIsCertificateAuthority(true);
    X509Bundle root = authority.subject("CN=root").buildSelfSigned();
    X509Bundle middle = authority.subject("CN=middle").buildIssuedBy(root);
    X509Bundle stranger = authority.subject("CN=stranger").buildSelfSigned();
    X509Bundle leaf = new CertificateBuilder().subject("CN=a.test").buildIssuedBy(middle);
    Path key = Files.writeString(folder.resolve("key.pem"), leaf.getPrivateKeyPEM());
    for (Path chain : List.of(chainOf(leaf, root, middle), chainOf(leaf, leaf, middle, root))) {
      ServerTls.builder().certificate(chain, key).build().handlers(List.of());
      assertThat(Identity.read(chain, key).chain())
          .containsExactly(leaf.getCertificate(), middle.getCertificate(), root.getCertificate());
    }
    Path mixed = chainOf(leaf, stranger, middle);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ServerTls.builder().certificate(mixed, key))
        .withMessageContainingAll(mixed.toString(), "CN=stranger", "is not among the issuers");
  }

  private Path chainOf(X509Bundle... bundles) throws IOException {
    return Files.write(
        Files.createTempFile(folder, "chain", ".pem"),
        Stream.of(bundles).map(X509Bundle::getCertificatePEM).toList());
  }
}

package io.evenkeel.netty.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;

import io.evenkeel.core.internal.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The blocks of a PEM file. Text between them, such as OpenSSL's bag attributes, is ignored. */
final class PemFile {
  private static final int LARGEST = 4 * 1024 * 1024;
  private static final String BEGIN = "-----BEGIN ";
  private static final Pattern BLOCK =
      Pattern.compile(BEGIN + "([A-Z0-9 ]+)-----((?:[^-]++|-(?!----))*+)-----END \\1-----");

  record Block(String label, String body) {}

  private final Path path;
  private final List<Block> blocks;

  PemFile(Path path) {
    this.path = path;
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw error("it is larger than 4 MiB");
      }
      blocks = blocksOf(new String(bytes, isUtf16(bytes) ? UTF_16 : ISO_8859_1));
    } catch (NoSuchFileException missing) {
      throw error("there is no such file");
    } catch (AccessDeniedException denied) {
      throw error("permission to read it is denied");
    } catch (IOException failure) {
      throw error("cannot read it: " + Text.of(failure));
    }
  }

  /** Whether the file begins with a UTF-16 byte order mark, as it does if PowerShell saved it. */
  private static boolean isUtf16(byte[] bytes) {
    return bytes.length > 1
        && ((bytes[0] == -1 && bytes[1] == -2) || (bytes[0] == -2 && bytes[1] == -1));
  }

  private List<Block> blocksOf(String text) {
    List<Block> found = new ArrayList<>();
    Matcher block = BLOCK.matcher(text);
    for (int at = text.indexOf(BEGIN); at >= 0; at = text.indexOf(BEGIN, at + 1)) {
      if (!block.region(at, text.length()).lookingAt()) {
        throw error("PEM block " + (found.size() + 1) + " has no matching END line");
      }
      if (block.group(2).contains("#")) {
        throw error("PEM block " + (found.size() + 1) + " is commented out; remove it instead");
      }
      found.add(new Block(block.group(1), block.group(2)));
    }
    return found;
  }

  /** Returns the file's certificates, and throws if it has none. */
  List<X509Certificate> certificates() {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Block block : blocks) {
      if (block.label.equals("CERTIFICATE")) {
        try {
          certificates.add(
              (X509Certificate)
                  CertificateFactory.getInstance("X.509")
                      .generateCertificate(new ByteArrayInputStream(decode(block))));
        } catch (CertificateException malformed) {
          throw error("certificate " + (certificates.size() + 1) + " is damaged");
        }
      }
    }
    if (certificates.isEmpty()) {
      throw error("it has no PEM block 'BEGIN CERTIFICATE'");
    }
    return certificates;
  }

  Block privateKey() {
    Block key =
        blocks.stream()
            .filter(block -> block.label.endsWith("PRIVATE KEY"))
            .findFirst()
            .orElseThrow(() -> error("it has no PEM block 'BEGIN PRIVATE KEY'"));
    if (key.label.startsWith("ENCRYPTED") || key.body.contains("Proc-Type:")) {
      throw error("the key has a passphrase; remove it with 'openssl pkey -in FILE -out NEW'");
    }
    return key;
  }

  byte[] decode(Block block) {
    try {
      return Base64.getMimeDecoder().decode(block.body);
    } catch (IllegalArgumentException malformed) {
      throw error("its block '" + block.label + "' is damaged");
    }
  }

  IllegalArgumentException error(String cause) {
    return new IllegalArgumentException(Text.printable(path.toString()) + ": " + cause);
  }
}

package io.evenkeel.netty.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;

/** The openssl command, as a maker of keys and as a peer that shares no code with the proxy. */
final class OpenSslTool {
  /** A command that is running, with all that it has printed. */
  record Command(Process process, Path log) {
    String output() throws IOException {
      return Files.readString(log, ISO_8859_1);
    }

    Command type(String text) throws IOException {
      process.getOutputStream().write(text.getBytes(ISO_8859_1));
      process.getOutputStream().flush();
      return this;
    }

    Command await(String text) {
      Waits.eventually(() -> assertThat(output()).contains(text));
      return this;
    }

    String finish() throws IOException {
      Waits.get(process.onExit());
      return output();
    }

    /** Where a server listens. */
    Upstream upstream() throws IOException {
      Matcher address = Pattern.compile("ACCEPT (\\S+)").matcher(await("ACCEPT 127").output());
      assertThat(address.find()).isTrue();
      return Upstream.of(address.group(1));
    }
  }

  private final Rig rig;
  private final Path folder;

  OpenSslTool(Rig rig, Path folder) {
    this.rig = rig;
    this.folder = folder;
  }

  /** A file with a self-signed certificate for the name, and its key of this kind. */
  Path certificate(String kind, String name) throws IOException {
    String key =
        switch (kind) {
          case "rsa", "rsa-pss" -> kind + " -pkeyopt rsa_keygen_bits:2048";
          case "rsa-pss-sha384" ->
              "rsa-pss -pkeyopt rsa_pss_keygen_md:sha384 -pkeyopt rsa_pss_keygen_mgf1_md:sha384";
          case "rsa-pss-sha1" -> "rsa-pss -pkeyopt rsa_pss_keygen_md:sha1 -sha1";
          case "ed25519", "ed448" -> kind;
          default -> "ec -pkeyopt ec_paramgen_curve:" + kind;
        };
    Path file = Files.createTempFile(folder, kind, ".pem");
    String output =
        start(
                "req -x509 -nodes -newkey %s -subj /CN=%s/O=%s -addext subjectAltName=DNS:%2$s"
                        .formatted(key, name, kind)
                    + " -keyout %s -out %1$s".formatted(file.getFileName()))
            .finish();
    assertThat(Files.readString(file)).as(output).contains("PRIVATE KEY", "CERTIFICATE");
    return file;
  }

  Command client(int port, String options) throws IOException {
    return start("s_client -connect 127.0.0.1:" + port + " " + options);
  }

  Command server(Path certificate, String options) throws IOException {
    return start("s_server -accept 127.0.0.1:0 -cert " + certificate.getFileName() + " " + options);
  }

  private Command start(String arguments) throws IOException {
    Path log = Files.createTempFile(folder, "openssl", ".log");
    try {
      Process process =
          new ProcessBuilder(("openssl " + arguments).split(" +"))
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      rig.own(() -> process.destroyForcibly().waitFor());
      return new Command(process, log);
    } catch (IOException missing) {
      return Assumptions.abort("needs openssl");
    }
  }
}

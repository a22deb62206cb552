package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.transport.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariablesTest {
  private static final String SECRET = "Zq9: [x, {y}] #${env:PATH} 'wv7Kp";

  @RegisterExtension final Rig rig = new Rig();

  private static final String FILE =
      """
      listeners:
        - bind: 127.0.0.1:8080
          pool: app
          # listener
      pools:
        app:
          upstreams: ["127.0.0.1:8001"]
          # pool
      # top
      """;

  private Path file;

  @BeforeEach
  void nameTheFile(@TempDir Path folder) {
    file = folder.resolve("gateway.yaml");
  }

  private void keep(String secret) throws IOException {
    Files.writeString(file.resolveSibling("secret"), secret);
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "%s\n", "\uFEFF%s\r\n"})
  void aFilesTextIsSentAsItIs(String saved) throws IOException {
    keep(saved.formatted(SECRET));
    String text =
        FILE.replace(":8080", ":0")
            .replace(
                "# listener",
                "filters: [respond: {body: '<${file:secret}> $${env:A} ${other} ${env:PATH}'}]");
    Gateway gateway =
        rig.own(Gateway.start(() -> ConfigFile.parse(file.toString(), text), Transport.best(), 1));

    try (InputStream body =
        URI.create("http://" + gateway.addresses().get(0)).toURL().openStream()) {
      assertThat(body).hasContent("<" + SECRET + "> ${env:A} ${other} " + System.getenv("PATH"));
    }
  }

  @Test
  void checkShowsTheNamesAndNotTheValues() throws IOException {
    keep("hidden.test");
    String text =
        FILE.replace("127.0.0.1:8001", "${file:secret}:80")
            .replace("# pool", "health-check: {path: '/${file:secret}'}")
            .replace(
                "# listener",
                "routes: [{name: '${file:secret}', match: {headers: {x-key: '${file:secret}'}}, pool: app}]");
    assertThat(Checked.of(file, text).meaning())
        .contains("${file:secret}:80", "x-key: ${file:secret}")
        .doesNotContain("hidden");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "slow-start: V",
        "balancer: V",
        "queue: V",
        "max-in-flight: V",
        "health-check: {path: V}",
        "tls: {ca: V}",
        "retry: {statuses: [V]}",
        "hash: {key: V}"
      })
  void anErrorShowsNoPartOfAValue(String setting) throws IOException {
    keep(SECRET.repeat(4));
    Checked checked =
        Checked.of(file, FILE.replace("# pool", setting.replace("V", "'${file:secret}'")));
    assertThat(checked.err())
        .startsWith("FILE:8: ")
        .doesNotContainIgnoringCase("Zq9")
        .doesNotContainIgnoringCase("wv7");
  }

  @Test
  void eachThatIsMissingIsNamed() throws IOException {
    Checked checked =
        Checked.of(
            file,
            FILE + "a: ${env:EVENKEEL_ABSENT}\nb: ${file:absent}\nc: ${env:OPEN\nd: ${file:.}\n");
    assertThat(checked.err().lines())
        .satisfiesExactly(
            line ->
                assertThat(line).startsWith("FILE:10: ").contains("no variable 'EVENKEEL_ABSENT'"),
            line ->
                assertThat(line).startsWith("FILE:11: ").contains("absent: there is no such file"),
            line -> assertThat(line).startsWith("FILE:12: ").contains("write ${env:NAME}"),
            line -> assertThat(line).startsWith("FILE:13: ").contains("not a regular file"));
  }

  @Test
  void valuesCountTowardsTheFilesLimit() throws IOException {
    keep("a".repeat(1 << 20));
    Checked.of(file, FILE + "a: " + "${file:secret}".repeat(100_000)).assertRefused(10, "4 MiB");
  }
}

package io.evenkeel.netty.dns;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any resolv.conf can be read, and neither remarks nor line ends change what it says. */
public class ResolvConfFuzzTest {

  private static final Path FILE = scratchFile();

  static List<String> seeds() {
    return List.of(
        "nameserver 192.0.2.1\nnameserver ::1 # local\nsearch a.test B.test.\noptions rotate ndots:5\n",
        "; a remark\r\ndomain\ta.test\r\nnameserver [::1]:5353\r\nnameserver ns.test\r\n",
        // In UTF-8 this remark has the byte 0x85, which a pattern's dot does not match.
        "search a.test # \u00c3\u0085 b.test");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    String text = new String(input, ISO_8859_1);
    ResolvConf conf = read(text);
    assertThat(conf.servers()).noneMatch(InetSocketAddress::isUnresolved);
    assertThat(conf.candidates("app")).contains("app").allMatch(Names::isValid);

    String remark = " #" + text.replaceAll("[\r\n]", " ");
    assertThat(read(text.lines().limit(20).map(line -> line + remark + "\r\n").collect(joining())))
        .isEqualTo(read(text.lines().limit(20).collect(joining("\n"))));

    String servers =
        conf.servers().stream()
            .map(
                it ->
                    "nameserver "
                        + Upstream.of(IpLiterals.format(it.getAddress()), it.getPort())
                        + "\n")
            .collect(joining());
    String search = "search " + String.join(" ", conf.searchDomains());
    assertThat(read(servers + search + "\noptions ndots:" + conf.ndots())).isEqualTo(conf);
  }

  private static ResolvConf read(String text) throws IOException {
    return ResolvConf.read(Files.writeString(FILE, text, ISO_8859_1));
  }

  private static Path scratchFile() {
    try {
      Path file = Files.createTempFile("fuzz", ".conf");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

package io.evenkeel.gateway.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A springsnail file means the same however its lines end, or gets one message with its line. */
public class SpringsnailFuzzTest {

  private static final Path FILE = scratchFile();

  static List<String> seeds() {
    String host =
        "<logical_host>\n<name>127.0.0.1</name> // a <b>\n<port>1 # c</port><conns>2</conns>\n</logical_host>\n";
    return List.of(
        "Listen 127.0.0.1:8080\n" + host + host,
        "<?xml version=\"1.0\" encoding=\"GBK\"?>\n<c xmlns=\"a\"><listen_ip>::1</listen_ip><!-- - -->\n"
            + "<listen_port><![CDATA[80]]></listen_port>"
            + host
            + "</c>");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    String text;
    try {
      text = ConfigFile.text(Files.write(FILE, input));
    } catch (ConfigException unreadable) {
      assertThat(unreadable.getMessage()).startsWith(FILE + ": ").doesNotContainPattern("\\p{Cc}");
      return;
    }
    String meaning = meaning(text);
    assertThat(meaning(text.replaceAll("\r\n?|\n", "\r\n"))).isEqualTo(meaning);
    if (meaning.startsWith("[")) {
      // Nothing may end the file early.
      assertThat(meaning(text + "\nnonsense")).startsWith("a.xml:");
    }
  }

  private static String meaning(String text) {
    try {
      return ConfigFile.parse("a.xml", text).describe().toString();
    } catch (ConfigException refused) {
      assertThat(refused.getMessage()).matches("a\\.xml:[0-9]+: \\P{Cc}+");
      assertThat(Long.parseLong(refused.getMessage().split(":", 3)[1]))
          .isBetween(1L, text.lines().count() + 1);
      return refused.getMessage();
    }
  }

  private static Path scratchFile() {
    try {
      Path file = Files.createTempFile("fuzz", ".xml");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

package io.evenkeel.netty.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** curl 7.88 stops an upload at an early response, and drops that response if a reset follows. */
class Http2CurlTest extends Http2ClientFixture {
  @BeforeAll
  static void requireCurl() {
    try {
      assumeTrue(curl("--version").contains("HTTP2"), "curl lacks HTTP/2");
    } catch (IOException missing) {
      abort("curl is not installed");
    }
  }

  private static String curl(String... arguments) throws IOException {
    Stream<String> common = Stream.of("curl", "-q", "-sS", "--noproxy", "*", "--max-time", "20");
    Process curl =
        new ProcessBuilder(Stream.concat(common, Stream.of(arguments)).toList())
            .redirectErrorStream(true)
            .start();
    return new String(curl.getInputStream().readAllBytes(), UTF_8);
  }

  @ParameterizedTest
  @CsvSource({"100000, moved", "5000000, moved", "5000000, ''"})
  void anUploadGetsItsEarlyRedirect(int size, String body, @TempDir Path directory)
      throws IOException {
    origin.serving(
        far -> {
          far.readHead();
          far.send(
              Wire.head(
                      "HTTP/1.1 307 Moved",
                      "Location: /b",
                      "Connection: close",
                      "Content-Length: " + body.length())
                  + body);
          far.endsInReset();
        });
    String url = "http://127.0.0.1:" + rig.serve(settings.build().initializer()) + "/a";
    String file = Files.write(directory.resolve("upload"), new byte[size]).toString();

    for (int count = 0; count < 5; count++) {
      assertThat(curl("--http2-prior-knowledge", "-w", "%{http_code}", "-T", file, url))
          .isEqualTo(body + "307");
    }
  }
}

package io.evenkeel.origin.cgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.origin.http.Content;
import io.evenkeel.origin.http.Refusal;
import io.evenkeel.origin.http.Response;
import io.evenkeel.origin.http.Target;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a script prints becomes a 500, a local redirect or one well-framed response. */
public class ScriptOutputFuzzTest {

  static List<String> seeds() {
    return List.of(
        "Content-Type: text/plain\n\nhello",
        "Location: /a/../b?c\n\n",
        "Location: http://a.test/\r\nSet-Cookie: a\r\n\r\n",
        "Status: 404 None\nContent-Length: 2\nTransfer-Encoding: chunked\nDate: now\n\nno",
        "Status: 204\n\nx");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    Response response;
    try {
      ScriptOutput output = ScriptOutput.parse(input);
      Target redirect = output.localRedirect();
      if (redirect != null) {
        assertThat(redirect.segments()).doesNotContain("..", ".", "");
        return;
      }
      response = output.response(false);
    } catch (Refusal refusal) {
      assertThat(refusal.status()).isEqualTo(500);
      return;
    }
    String content =
        ISO_8859_1.decode(((Content.InMemory) response.content()).bytes().slice()).toString();
    assertThat(content)
        .isEqualTo(
            response.status() == 205 ? "" : new String(input, ISO_8859_1).split("\n\r?\n", 2)[1]);

    String head = ISO_8859_1.decode(response.head(true, Instant.EPOCH)).toString();
    List<String> lines = List.of(head.toLowerCase(Locale.ROOT).split("\r\n", -1));
    assertThat(lines.get(0)).matches("http/1\\.1 [2-5][0-9]{2} [\t\\P{Cntrl}]*");
    assertThat(lines.subList(1, lines.size() - 2))
        .allMatch(line -> line.matches("[!-9;-~]+: [\t\\P{Cntrl}]+"))
        .filteredOn(
            line -> line.matches("(?s)(content-length|transfer-encoding|connection|status):.*"))
        .isEqualTo(
            response.mayHaveContent()
                ? List.of("content-length: " + content.length(), "connection: keep-alive")
                : List.of("connection: keep-alive"));
  }
}

package io.evenkeel.origin.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A request means the same in any pieces and when written out again, and stays inside the root. */
public class RequestFuzzTest {

  private static final int MOST_CONTENT = 1000;

  /** A request, a refusal's status, or neither if more must come. */
  private record Reading(Request request, int status, int consumed) {}

  static List<String> seeds() {
    return List.of(
        "GET /a/./b/../caf%C3%A9/?q=\u00e9 HTTP/1.1\r\nHost: [::1]:80\r\nA:\tb \r\n\r\nGET",
        "\r\nPOST http://a.test?q HTTP/1.0\r\nContent-Length: 2\r\nConnection: keep-alive\r\n\r\nab",
        "PUT / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1;a=\"\\\"\"\r\nx\r\n0\r\nA: b\r\n\r\n");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) throws Refusal {
    Reading whole = read(input, input.length);
    assertThat(read(input, 1)).isEqualTo(whole);
    assertThat(whole.status).isIn(0, 400, 403, 413, 414, 431, 501, 505);
    Request request = whole.request;
    if (request == null) {
      return;
    }
    assertThat(request.content().remaining()).isLessThanOrEqualTo(MOST_CONTENT);
    Target target = request.target();
    assertThat(target.segments()).noneMatch(it -> it.matches("(?s)\\.{0,2}|.*[/\\\\\\p{Cntrl}].*"));
    assertThat(target.asFolder()).matches("/(?!/)[!-~]*");
    assertThat(Target.parse(target.asFolder()))
        .isEqualTo(new Target(target.segments(), true, target.query()));

    byte[] written = written(request).getBytes(ISO_8859_1);
    Reading again = read(written, written.length);
    assertThat(again.consumed).isEqualTo(written.length);
    assertThat(again.request.fields()).isEqualTo(request.fields());
    assertThat(again.request.host()).isEqualTo(request.host());
    assertThat(again.request.content()).isEqualTo(request.content());
  }

  private static Reading read(byte[] input, int pieceSize) {
    RequestParser parser = new RequestParser(MOST_CONTENT);
    ByteBuffer in = ByteBuffer.wrap(input).limit(0);
    Request request = null;
    try {
      while (request == null && in.limit() < input.length) {
        request = parser.feed(in.limit(Math.min(input.length, in.limit() + pieceSize)));
      }
      return new Reading(request, 0, in.position());
    } catch (Refusal refusal) {
      return new Reading(null, refusal.status(), in.position());
    }
  }

  private static String written(Request request) {
    StringBuilder text =
        new StringBuilder(request.method() + " / HTTP/1." + (request.http10() ? 0 : 1) + "\r\n");
    request
        .fields()
        .all()
        .forEach(field -> text.append(field.name() + ":" + field.value() + "\r\n"));
    String content = ISO_8859_1.decode(request.content()).toString();
    if (!request.fields().values("Transfer-Encoding").isEmpty()) {
      content =
          (content.isEmpty() ? "" : "%x\r\n%s\r\n".formatted(content.length(), content))
              + "0\r\n\r\n";
    }
    return text + "\r\n" + content;
  }
}

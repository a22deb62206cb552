package io.evenkeel.netty.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Paths split as the manual says, and a prefix ends where its segments do. */
public class PathSegmentsFuzzTest {

  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
  private static final Pattern DOT_SEGMENT = Pattern.compile("[/\\\\]\\.\\.?([/\\\\;#]|\\z)");

  static List<String> seeds() {
    return List.of(
        "/v1/x",
        "//v1;a=b/x?q=/..",
        "/%76%31/a%2Fb/100%",
        "/a/%2e%2E;x/b",
        "/a\\..%2f",
        "/a#b/c",
        "/;a/.../");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String target = new String(input, ISO_8859_1);
    if (!HttpSyntax.isPath(target)) {
      return;
    }
    List<String> segments = PathSegments.of(target);
    if (DOT_SEGMENT.matcher(decoded(before("\\?", target))).find()) {
      assertThat(segments).isNull();
      return;
    }
    assertThat(segments)
        .isEqualTo(
            Stream.of(before("[?#]", target).split("/", -1))
                .map(segment -> decoded(before(";", segment)))
                .filter(segment -> !segment.isEmpty())
                .toList());
    for (int count = 0; count <= Math.min(segments.size(), 4); count++) {
      int end = PathSegments.endOf(count, target);
      assertThat(PathSegments.of(target.substring(0, end))).isEqualTo(segments.subList(0, count));
      assertThat(PathSegments.of("/" + target.substring(end)))
          .isEqualTo(segments.subList(count, segments.size()));
    }
  }

  private static String before(String stop, String text) {
    return text.split(stop, 2)[0];
  }

  private static String decoded(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            it -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(it.group(1), 16))));
  }
}

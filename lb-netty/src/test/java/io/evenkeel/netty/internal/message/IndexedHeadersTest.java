package io.evenkeel.netty.internal.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.evenkeel.netty.internal.http1.FastPathDecoder;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class IndexedHeadersTest {
  private static final List<String> NAMES =
      List.of("a", "A", "b", "Host", "host", "x".repeat(65), "", "a b", "a:", "\u00e9");
  private static final List<Object> VALUES =
      List.of(
          "",
          "one",
          "ONE",
          "one, two",
          "two ,\tone,",
          "caf\u00e9",
          "Sun, 06 Nov 1994 08:49:37 GMT",
          12,
          70_000,
          AsciiString.of("two"),
          " one",
          "one\r\nb: two",
          "one\0");

  @Test
  void behavesAsNettysOwnHeadersDo() {
    Random random = new Random(9110);
    for (int round = 0; round < 200; round++) {
      HttpHeaders ours = new IndexedHeaders(new HeaderLines(0, 0), false);
      HttpHeaders nettys = new DefaultHttpHeaders();
      for (int step = 0; step < 30; step++) {
        String name = NAMES.get(random.nextInt(NAMES.size()));
        Object value = VALUES.get(random.nextInt(VALUES.size()));
        Consumer<HttpHeaders> change =
            switch (random.nextInt(8)) {
              case 0 -> headers -> headers.remove(name);
              case 1 -> headers -> headers.set(name, value);
              case 2 -> headers -> headers.set(name, List.of("one", "two"));
              case 3 -> headers -> headers.set(headers.copy());
              case 4 ->
                  headers -> Headers.removeIf(headers, each -> each.length() == name.length());
              default -> headers -> headers.add(name, value);
            };
        assertThat(isRefused(change, ours)).isEqualTo(isRefused(change, nettys));
        assertThat(answers(ours, name, value.toString()))
            .isEqualTo(answers(nettys, name, value.toString()));
      }
    }
  }

  @Test
  void noCharacterBecomesALineBreakOnTheWire() {
    HttpHeaders headers =
        new IndexedHeaders(new HeaderLines(0, 0), false).add("a", "b\u010d\u010ac");
    assertThat(onTheWire(headers)).isEqualTo("a: b??c\r\n");
  }

  @Test
  void keptHeadersOutliveTheReuseOfTheirStorage() {
    HttpHeaders kept = read("Kept: 1");
    Headers.keep(kept);
    Headers.recycle(kept);
    HttpHeaders next = read("Next: 2");
    assertThat(onTheWire(kept)).isEqualTo("Kept: 1\r\n");
    assertThat(onTheWire(next)).isEqualTo("Next: 2\r\n");
  }

  @Test
  void recycledHeadersNeverShowOrChangeAnotherMessages() {
    HttpHeaders first = read("First: 1");
    HttpHeaders second = read("Second: 2");
    Headers.recycle(first);
    Headers.recycle(first);
    Headers.recycle(second);
    List<HttpHeaders> later = List.of(read("A: 1"), read("B: 2"), read("C: 3"));
    first.add("Late", "1");
    assertThat(second.isEmpty()).isTrue();
    assertThat(later)
        .map(IndexedHeadersTest::onTheWire)
        .containsExactly("A: 1\r\n", "B: 2\r\n", "C: 3\r\n");
  }

  private static HttpHeaders read(String header) {
    List<Object> parts = new ArrayList<>();
    String request = "GET / HTTP/1.1\r\n" + header + "\r\n\r\n";
    new FastPathDecoder().readRequest(Unpooled.wrappedBuffer(request.getBytes(ISO_8859_1)), parts);
    return ((HttpRequest) parts.get(0)).headers();
  }

  private static String onTheWire(HttpHeaders headers) {
    ByteBuf out = Unpooled.wrappedBuffer(new byte[100]).clear();
    Headers.write(headers, out);
    return out.toString(ISO_8859_1);
  }

  private static boolean isRefused(Consumer<HttpHeaders> change, HttpHeaders headers) {
    return catchThrowable(() -> change.accept(headers)) instanceof IllegalArgumentException;
  }

  private static List<Object> answers(HttpHeaders headers, String name, String value) {
    return Arrays.asList(
        headers.entries().toString(),
        headers.size(),
        headers.isEmpty(),
        List.copyOf(headers.names()),
        headers.get(name),
        List.copyOf(headers.getAll(name)),
        headers.getInt(name),
        headers.getShort(name),
        String.valueOf(headers.get(name)).endsWith("GMT") ? headers.getTimeMillis(name) : 0,
        headers.contains(name),
        headers.contains(name, value, true),
        headers.contains(name, value, false),
        headers.containsValue(name, "one", true),
        headers.containsValue(name, "two", false),
        Headers.count(headers, AsciiString.of(name)));
  }
}

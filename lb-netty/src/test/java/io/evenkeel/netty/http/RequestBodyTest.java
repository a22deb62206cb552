package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RequestBodyTest extends FeatureTest {
  private static final BodyTransformer UPPER_CASE_LINES =
      (in, out) -> {
        int length = in.bytesBefore((byte) '\n') + 1;
        out.writeCharSequence(in.readString(length, UTF_8).toUpperCase(Locale.ROOT), UTF_8);
      };

  private static Filter appending(String suffix, int limit) {
    return exchange -> exchange.readBody(limit, body -> body.setText(body.text() + suffix));
  }

  @Test
  void aChangedBodyHasItsOwnLengthAndNoStaleDigest() {
    origin.answering("a");
    Wire client = start(appending("!", 100), appending("?", 100));
    client.send(post("/", "hi", "Content-Digest: sha-256=:x:")).message();
    assertThat(forwarded().body).isEqualTo("hi!?");
    assertThat(forwarded().get("content-length")).isEqualTo("4");
    assertThat(forwarded().get("content-digest")).isNull();

    client.send(request("POST /", CHUNKED) + chunk("a") + chunk("b") + "0\r\n\r\n").message();
    assertThat(forwarded().body).isEqualTo("ab!?");
    assertThat(forwarded().get("transfer-encoding")).isNull();
  }

  @Test
  void aBodyThatIsOnlyReadPassesAsItCame() {
    origin.answering("a");
    String large = noise(300_000);
    List<byte[]> seen = new CopyOnWriteArrayList<>();
    Wire client =
        start(exchange -> exchange.readBody(large.length(), body -> seen.add(body.bytes())));
    client.send(post("/", large, "Content-Digest: d")).message();
    assertThat(seen.get(0)).isEqualTo(large.getBytes(ISO_8859_1));
    assertThat(forwarded().body).isEqualTo(large);
    assertThat(forwarded().get("content-digest")).isEqualTo("d");

    client.ask("GET /");
    assertThat(seen.get(1)).isEmpty();
    assertThat(forwarded().get("content-length")).isNull();
  }

  @Test
  void trailersSurviveAndMayBeChanged() {
    origin.answering("a");
    start(
            exchange ->
                exchange.readBody(9, body -> body.trailers().set("x-size", body.bytes().length)))
        .send(request("POST /", CHUNKED) + chunk("abc") + "0\r\nx-sum: 1\r\n\r\n")
        .message();
    assertThat(forwarded().trailers).containsExactlyInAnyOrder("x-sum: 1", "x-size: 3");
  }

  @Test
  void theFilterMayRefuseWhatItHasRead() {
    Wire client =
        start(
            exchange ->
                exchange.readBody(9, body -> exchange.refuse(HttpResponseStatus.FORBIDDEN, "")));
    assertThat(client.send(post("/", "x")).message().status()).isEqualTo(403);
    assertThat(client.send(post("/", "y")).message().status()).isEqualTo(403);
    assertThat(origin.connections).isEmpty();
  }

  @Test
  void aBodyOverTheLimitGets413() {
    assertThat(start(appending("", 3)).send(post("/", "four")).message().status()).isEqualTo(413);
    Wire chunked = rig.connect(port).send(request("POST /", CHUNKED) + chunk("ab") + chunk("cd"));
    assertThat(chunked.message().status()).isEqualTo(413);
    assertThat(origin.connections).isEmpty();
  }

  @Test
  void aBodyThatStallsGets408() {
    settings.route(
        Route.builder().idleTimeout(ofMillis(50)).filter(appending("", 9)).to(backendOf(origin)));
    assertThat(listen().send(request("POST /", "Content-Length: 2") + "a").message().status())
        .isEqualTo(408);
  }

  @Test
  void aClientThatExpects100IsAskedForItsBody() {
    origin.answering("a");
    Wire client =
        start(appending("!", 9))
            .send(request("POST /", "Content-Length: 1", "Expect: 100-continue"));
    assertThat(client.readHead().status()).isEqualTo(100);
    assertThat(client.send("x").message().status()).isEqualTo(200);
    assertThat(forwarded().get("expect")).isNull();
  }

  @Test
  void aRetrySendsTheChangedBodyHoweverLarge() {
    origin.answering(any -> head("HTTP/1.1 503 Busy", "Content-Length: 0"));
    Origin second = rig.origin().answering("a");
    backend.retry(RetryPolicy.builder().statuses(status -> status == 503).build());
    settings.filter(appending("!", 200_000)).backend(backendOf(origin, second));
    String large = "x".repeat(150_000);
    assertThat(listen().send(withBody("PUT /", large)).message().status()).isEqualTo(200);
    assertThat(second.requests.get(0).body).isEqualTo(large + "!");
  }

  @Test
  void aTransformerStreamsAndGetsAgainWhatItLeft() {
    Wire client = start(exchange -> exchange.transformBody(UPPER_CASE_LINES));
    client.send(request("POST /", "Content-Length: 11") + "one\ntw");
    Wire far = origin.accept();
    assertThat(far.readHead().get("content-length")).isNull();
    assertThat(far.read(chunk("ONE\n").length())).isEqualTo(chunk("ONE\n"));
    client.send("o\nend");
    assertThat(far.read(chunk("TWO\nend").length() + 5)).isEqualTo(chunk("TWO\nend") + "0\r\n\r\n");
    far.send(ok("a"));
    assertThat(client.message().body).isEqualTo("a");
  }

  @Test
  void filtersSeeTheBodyAsTheEarlierOnesLeftIt() {
    origin.answering("a");
    Filter upper = exchange -> exchange.transformBody(UPPER_CASE_LINES);
    start(upper, appending("b\n", 9), upper, appending("c\n", 9)).send(post("/", "a\n")).message();
    assertThat(forwarded().body).isEqualTo("A\nB\nc\n");
    assertThat(forwarded().get("content-length")).isEqualTo("6");
  }

  @Test
  void aTransformerIsClosedOnceHoweverTheBodyEnds() {
    AtomicInteger closed = new AtomicInteger();
    BodyTransformer failing =
        new BodyTransformer() {
          @Override
          public void transform(ByteBuf in, ByteBuf out) {
            out.writeByte(1); // without reading
          }

          @Override
          public void close() {
            closed.incrementAndGet();
          }
        };
    origin.answering("a");
    Wire client = start(exchange -> exchange.transformBody(failing));
    assertThat(client.ask("GET /").status()).isEqualTo(200);
    assertThat(client.send(post("/", "x")).message().status()).isEqualTo(502);
    eventually(() -> assertThat(log).hasSize(2));
    assertThat(closed).hasValue(2);
  }

  @Test
  void aTransformerCannotLeaveTooMuchUnread() {
    Wire client = start(exchange -> exchange.transformBody(UPPER_CASE_LINES));
    client.send(request("POST /", CHUNKED) + chunk("x".repeat(70_000)));
    assertThat(client.message().status()).isEqualTo(413);
  }

  @Test
  void aHeldBodyCountsAgainstTheBudget() {
    MemoryBudget budget = MemoryBudget.of(64 << 20);
    settings.memoryBudget(budget);
    Wire client =
        start(appending("", 8 << 20)).send(request("POST /", CHUNKED) + chunk("x".repeat(2 << 20)));
    eventually(() -> assertThat(budget.used()).isGreaterThan(2 << 20));
    client.reset();
    eventually(() -> assertThat(budget.used()).isLessThan(1 << 20));
  }
}

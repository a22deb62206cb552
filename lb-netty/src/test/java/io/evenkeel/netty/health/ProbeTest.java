package io.evenkeel.netty.health;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ProbeTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();

  private static CompletionStage<ProbeResult> probe(HealthChecker checker, Upstream upstream) {
    return checker.check(Probe.of(upstream, PATIENCE));
  }

  @Test
  void aTcpProbeConnectsToThePortThatItIsToldAndHangsUp() {
    Upstream dead = rig.refusing();
    assertThat(get(probe(TcpProbe.builder().build(rig.group()), dead)).reason())
        .contains("refused");
    assertThat(
            get(probe(TcpProbe.builder().port(origin.port()).build(rig.group()), dead)).isHealthy())
        .isTrue();
    assertThat(origin.accept().rest()).isEmpty();
  }

  @Test
  void anUpstreamsOwnProbePortComesFirst() {
    Upstream member = rig.refusing().withProbePort(origin.port());
    assertThat(get(probe(TcpProbe.builder().port(1).build(rig.group()), member)).isHealthy())
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "0, +PO, NG, probe passed",
    "4091, +PO, NG, probe passed",
    "4092, +PO, NG, lacks the expected",
    "0, -LOAD, ING, lacks the expected",
    "0, '', '', closed without"
  })
  void aTcpProbeJudgesTheAnswerToItsText(int padding, String first, String second, String reason) {
    CompletionStage<ProbeResult> result =
        probe(
            TcpProbe.builder().send("PING\r\n\r\n").expect("+PONG").build(rig.group()),
            origin.upstream());
    Wire far = origin.accept();
    assertThat(far.line()).isEqualTo("PING");
    assertThat(far.line()).isEmpty();
    far.send(" ".repeat(padding) + first).send(second).close();
    assertThat(get(result).reason()).contains(reason);
  }

  @Test
  void aTcpProbeHearsAnUpstreamThatSpeaksFirst() {
    CompletionStage<ProbeResult> result =
        probe(TcpProbe.builder().expect("220 ").build(rig.group()), origin.upstream());
    assertThat(origin.accept().send("220 mail.test\r\n").rest()).isEmpty();
    assertThat(get(result).isHealthy()).isTrue();
  }

  @Test
  void anHttpProbeSendsWhatItIsTold() {
    origin.answering(request -> head("HTTP/1.1 418 Teapot", "Content-Length: 0"));
    HttpProbe teapot =
        HttpProbe.builder()
            .method("options")
            .path("/up?deep=1")
            .host("app.test")
            .header("User-Agent", "mine")
            .header("X-Key", "1")
            .statuses(status -> status == 418)
            .build(rig.group());
    assertThat(get(probe(teapot, origin.upstream())).isHealthy()).isTrue();
    assertThat(origin.requests.get(0).start).isEqualTo("OPTIONS /up?deep=1 HTTP/1.1");
    assertThat(origin.requests.get(0).get("host")).isEqualTo("app.test");
    assertThat(origin.requests.get(0).get("user-agent")).isEqualTo("mine");
    assertThat(origin.requests.get(0).get("x-key")).isEqualTo("1");
  }

  static Stream<Arguments> answers() {
    String chunked = head("HTTP/1.1 200 OK", "Transfer-Encoding: chunked");
    return Stream.of(
        arguments(head("HTTP/1.1 103 Hints") + ok("gr\u00c3\u00bcn"), "probe passed"),
        arguments(chunked + chunk("all gr\u00c3") + chunk("\u00bcn"), "probe passed"),
        arguments(ok("rot"), "lacks the expected text"),
        arguments(ok(" ".repeat(65_536) + "gr\u00c3\u00bcn"), "lacks the expected text"),
        arguments(head("HTTP/1.1 500 Oops"), "status 500"),
        arguments("SSH-2.0\r\n", "not well-formed"),
        arguments(chunked + chunk("gr"), "closed before"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("answers")
  void anHttpProbeJudgesTheAnswer(String answer, String reason) {
    CompletionStage<ProbeResult> result =
        probe(HttpProbe.builder().bodyContains("gr\u00fcn").build(rig.group()), origin.upstream());
    Wire far = origin.accept();
    far.message();
    far.send(answer).close();
    assertThat(get(result).reason()).contains(reason);
  }

  @Test
  void aProbeThatThePoolGivesUpOnClosesItsSocket() {
    HealthCheck check =
        HealthCheck.builder().timeout(ofMillis(500)).build(HttpProbe.builder().build(rig.group()));
    UpstreamPool pool = rig.pool(builder -> builder.healthCheck(check), origin.upstream());
    assertThat(origin.accept().rest()).startsWith("GET / ");
    get(pool.ready());
    assertThat(pool.members().get(0).reason()).contains("no answer in 500ms");
  }

  @Test
  void textThatWouldBreakTheRequestIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> HttpProbe.builder().path("/a b"));
    assertThatIllegalArgumentException().isThrownBy(() -> HttpProbe.builder().host("a\r\nX: 1"));
    assertThatIllegalArgumentException().isThrownBy(() -> HttpProbe.builder().method("GET /"));
  }
}

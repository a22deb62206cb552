package io.evenkeel.netty.dns;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.Rcode;

class ServiceDiscoveryTest extends DnsFixture {
  private static final String NAME = "_http._tcp.app.test";
  private static final String A = "a.test 60 A 127.0.0.1";
  private static final String B = "b.test 60 A 127.0.0.2";

  private static String service(String data) {
    return NAME + " 60 SRV " + data;
  }

  private static List<String> described(Rounds rounds) {
    return rounds.members().stream()
        .map(
            it ->
                "%s %s p%d w%d"
                    .formatted(it.labels().get(Upstream.HOST_NAME), it, it.priority(), it.weight()))
        .toList();
  }

  @Test
  void recordsGivePortsPrioritiesAndWeightsThatAddressesShare() throws IOException {
    server.holds(
        service("1 6 81 a.test."),
        service("1 0 82 a.test."),
        service("2 65535 83 b.test."),
        A,
        B,
        "b.test 9 A 127.0.0.3");
    Rounds rounds = watch(srv("_http._tcp.app").searchDomains(List.of("test")));
    assertThat(described(rounds))
        .containsExactly(
            "a.test 127.0.0.1:81 p1 w60",
            "a.test 127.0.0.1:82 p1 w1",
            "b.test 127.0.0.2:83 p2 w327675",
            "b.test 127.0.0.3:83 p2 w327675");
    assertThat(rounds.pause()).isEqualTo(ofSeconds(9));
  }

  @Test
  void aChangeOfWeightOrPriorityAloneIsPassedOn() throws IOException {
    server.holds(service("0 1 80 a.test."), A);
    Rounds rounds = watch(srv(NAME));
    server.holds(service("0 2 80 a.test."), A);
    assertThat(described(rounds.next())).containsExactly("a.test 127.0.0.1:80 p0 w20");
    server.holds(service("3 2 80 a.test."), A);
    assertThat(described(rounds.next())).containsExactly("a.test 127.0.0.1:80 p3 w20");
  }

  @Test
  void ofTwoRecordsForOneAddressTheBetterCounts() throws IOException {
    server.holds(service("5 1 80 a.test."), service("1 1 80 b.test."), A, "b.test 60 A 127.0.0.1");
    assertThat(described(watch(srv(NAME)))).containsExactly("b.test 127.0.0.1:80 p1 w10");
  }

  @Test
  void aTargetThatFailsKeepsItsAddressesUntilItsRecordGoes() throws IOException {
    server.holds(service("0 1 80 a.test."), service("0 1 80 b.test."), A, B);
    Rounds rounds = watch(srv(NAME));
    server.holds(
        service("0 1 80 a.test."),
        service("0 1 80 b.test."),
        service("0 1 80 unknown.test."),
        "a.test 60 A 127.0.0.5");
    server.faults.put("A b.test", Rcode.SERVFAIL);
    assertThat(rounds.next().addresses()).containsExactly("127.0.0.5:80", "127.0.0.2:80");
    server.holds(service("0 1 80 a.test."), A);
    assertThat(rounds.next().addresses()).containsExactly("127.0.0.1:80");
  }

  @Test
  void theRootIsNoTarget() throws IOException {
    server.holds(service("0 0 80 ."), service("0 0 0 b.test."), service("0 0 80 a.test."), A, B);
    Rounds rounds = watch(srv(NAME));
    assertThat(rounds.failures).isEmpty();
    server.holds(service("0 0 80 ."), A);
    assertThat(rounds.next().addresses()).containsExactly("127.0.0.1:80");
    assertThat(rounds.failures).containsExactly("the SRV records of " + NAME + " offer no target");
  }

  @Test
  void aLargeServiceIsFoundWhole() throws IOException {
    server.holds(
        IntStream.rangeClosed(1, 100)
            .boxed()
            .flatMap(
                n ->
                    Stream.of(
                        service("0 1 80 t" + n + ".test."), "t" + n + ".test 60 A 127.0.1." + n))
            .toArray(String[]::new));
    assertThat(watch(srv(NAME)).members()).hasSize(100);
  }
}

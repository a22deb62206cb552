package io.evenkeel.netty.dns;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Rcode;

class AddressDiscoveryTest extends DnsFixture {
  @ParameterizedTest
  @MethodSource("io.evenkeel.netty.testing.Rig#transports")
  void eachAddressBecomesAMemberThatKeepsTheName(Transport transport) throws IOException {
    rig.on(transport);
    server.holds("app.test 60 A 127.0.0.2", "app.test 60 A 127.0.0.1", "app.test 60 AAAA ::1");
    Rounds rounds = watch(addresses("App.Test.:80"));
    assertThat(rounds.addresses())
        .containsExactlyInAnyOrder("127.0.0.1:80", "127.0.0.2:80", "[::1]:80");
    assertThat(rounds.members())
        .allMatch(it -> it.labels().equals(Map.of(Upstream.HOST_NAME, "app.test")));
    assertThat(rounds.failures).isEmpty();
    assertThat(watch(addresses("app.test:80").ipv6Only()).addresses()).containsExactly("[::1]:80");
    assertThat(watch(addresses("app.test:80").ipv4Only()).addresses())
        .containsExactly("127.0.0.1:80", "127.0.0.2:80");
  }

  @Test
  void onlyAChangeIsPassedOn() throws IOException {
    server.holds("app.test 60 A 127.0.0.1", "app.test 60 A 127.0.0.2");
    Rounds rounds = watch(addresses("app.test:80"));
    server.holds("app.test 60 A 127.0.0.2", "app.test 60 A 127.0.0.1");
    assertThat(rounds.next().updates).hasSize(1);
    server.holds("app.test 60 A 127.0.0.3");
    assertThat(rounds.next().addresses()).containsExactly("127.0.0.3:80");
  }

  @ParameterizedTest
  @CsvSource({"0, 5", "30, 30", "86400, 100"})
  void theShortestTtlSetsThePauseWithinBounds(int ttl, int pause) throws IOException {
    server.holds("app.test " + ttl + " A 127.0.0.1", "app.test 900 AAAA ::1");
    assertThat(watch(addresses("app.test:80").ttlBounds(ofSeconds(5), ofSeconds(100))).pause())
        .isEqualTo(ofSeconds(pause));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAliasIsFollowedAndItsTtlCounts(boolean byTheServer) throws IOException {
    server.followsAliases = byTheServer;
    server.holds("app.test 7 CNAME real.test.", "real.test 60 A 127.0.0.1");
    Rounds rounds = watch(addresses("app.test:80"));
    assertThat(rounds.addresses()).containsExactly("127.0.0.1:80");
    assertThat(rounds.members().get(0).labels()).containsValue("app.test");
    assertThat(rounds.pause()).isEqualTo(ofSeconds(7));
  }

  @Test
  void aLoopOfAliasesIsAFailure() throws IOException {
    server.followsAliases = false;
    server.holds("app.test 7 CNAME b.test.", "b.test 7 CNAME app.test.");
    assertThat(watch(addresses("app.test:80")).failures)
        .singleElement()
        .asString()
        .contains("too many aliases");
  }

  @ParameterizedTest
  @ValueSource(ints = {Rcode.SERVFAIL, Rcode.REFUSED, Rcode.NXDOMAIN})
  void aFamilyThatFailsKeepsItsAddressesWhileTheOtherMoves(int code) throws IOException {
    server.holds("app.test 60 A 127.0.0.1", "app.test 60 AAAA ::1");
    Rounds rounds = watch(addresses("app.test:80"));
    server.holds("app.test 60 A 127.0.0.2");
    server.faults.put("AAAA app.test", code);
    assertThat(rounds.next().addresses()).containsExactlyInAnyOrder("127.0.0.2:80", "[::1]:80");
    assertThat(rounds.failures).singleElement().asString().contains("AAAA");
  }

  @Test
  void aNameThatGoesKeepsItsMembersAtFirstAndIsRetriedEverMoreSlowly() throws IOException {
    server.holds("app.test 60 A 127.0.0.1");
    Rounds rounds = watch(addresses("app.test:80"));
    server.holds();
    assertThat(Stream.generate(() -> rounds.next().pause().toSeconds()).limit(6).toList())
        .containsExactly(1L, 2L, 4L, 8L, 10L, 10L);
    assertThat(rounds.addresses()).containsExactly("127.0.0.1:80");
    assertThat(rounds.failures).containsExactly("app.test has no A or AAAA record");
    server.holds("app.test 60 A 127.0.0.1");
    assertThat(rounds.next().pause()).isEqualTo(ofSeconds(60));
    assertThat(rounds.failures).isEmpty();
  }

  @Test
  void aSilentServerIsAFailure() {
    server.faults.put("A app.test", NameServer.SILENCE);
    assertThat(watch(addresses("app.test:80").ipv4Only().timeout(ofMillis(1))).failures)
        .containsExactly("A app.test at " + server.address() + ": gave no answer in 1ms");
  }

  @Test
  void theNextServerIsAskedWhenOneFails() throws IOException {
    NameServer broken = rig.own(new NameServer());
    broken.faults.put("A app.test", Rcode.SERVFAIL);
    server.holds("app.test 60 A 127.0.0.1");
    Rounds rounds =
        watch(
            addresses("app.test:80")
                .ipv4Only()
                .nameServers(List.of(broken.address(), server.address())));
    assertThat(rounds.addresses()).containsExactly("127.0.0.1:80");
    assertThat(broken.questions).containsExactly("A app.test");
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.netty.testing.Rig#transports")
  void aLargeAnswerComesOverTcpOrNotAtAll(Transport transport) throws IOException {
    rig.on(transport);
    server.holds(manyAddresses(200));
    Rounds rounds = watch(addresses("app.test:80"));
    assertThat(rounds.members()).hasSize(200);
    server.tcpManner = NameServer.Tcp.HANGS_UP;
    assertThat(rounds.next().members()).hasSize(200);
    assertThat(rounds.failures).singleElement().asString().contains("TCP");
  }

  @Test
  void searchDomainsAreTriedInTheOrderThatNdotsGives() throws IOException {
    Files.writeString(
        resolvConf,
        "# ours\nnameserver nonsense.1\nnameserver "
            + server.address()
            + "\nsearch one.test two.test ; no more\noptions rotate ndots:2\n");
    watch(addresses("a.b:80").ipv4Only());
    watch(addresses("c.d:80").ipv4Only().ndots(1).searchDomains(List.of("three.test")));
    watch(addresses("e.:80").ipv4Only());
    assertThat(server.questions)
        .containsExactly(
            "A a.b.one.test", "A a.b.two.test", "A a.b", "A c.d", "A c.d.three.test", "A e");
  }

  @Test
  void troubleInOneDomainNeverLeadsToANamesakeInTheNext() throws IOException {
    server.holds("app.two.test 60 A 127.0.0.2", "app.three.test 60 A 127.0.0.3");
    server.faults.put("A app.two.test", Rcode.SERVFAIL);
    Rounds rounds =
        watch(addresses("app:80").searchDomains(List.of("one.test", "two.test", "three.test")));
    assertThat(rounds.updates).isEmpty();
    server.faults.clear();
    assertThat(rounds.next().addresses()).containsExactly("127.0.0.2:80");
    server.holds("app.three.test 60 A 127.0.0.3");
    assertThat(rounds.next().addresses()).containsExactly("127.0.0.2:80");
  }

  @Test
  void theHostsFileWinsAndIsReadAgain() throws IOException {
    server.holds("app.test 60 A 127.0.0.9");
    Files.writeString(hosts, "127.0.0.1 other APP.test\n::1 app.test\n");
    Rounds rounds = watch(addresses("app.test:80"));
    assertThat(rounds.addresses()).containsExactlyInAnyOrder("127.0.0.1:80", "[::1]:80");
    assertThat(server.questions).isEmpty();
    Files.writeString(hosts, "");
    assertThat(rounds.next().addresses()).containsExactly("127.0.0.9:80");
  }

  @Test
  void withoutANameServerNoneIsGuessed() throws IOException {
    Files.delete(resolvConf);
    assertThat(watch(addresses("app.test:80")).failures)
        .containsExactly("no name server is set, and resolv.conf names none");
  }
}

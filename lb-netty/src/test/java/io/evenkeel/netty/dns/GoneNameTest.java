package io.evenkeel.netty.dns;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Rcode;

/** Members go once DNS has denied their records for long enough, and never in an outage. */
class GoneNameTest extends DnsFixture {
  private static final String APP = "app.test 60 A 127.0.0.1";
  private static final String SERVICE = "_http._tcp.app.test";
  private static final String TO_APP = SERVICE + " 60 SRV 0 1 80 app.test.";
  private static final String TO_OTHER = SERVICE + " 60 SRV 0 1 80 other.test.";

  /** After the first denial, lookups come at 1, 3, 7, 15, 25 and 35 s. */
  private static void assertDroppedAfter30Seconds(Rounds rounds, String... left) {
    List<String> before = rounds.addresses();
    assertThat(rounds.next().after(ofSeconds(25)).addresses()).isNotEmpty().isEqualTo(before);
    assertThat(rounds.next().addresses()).containsExactly(left);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unrelated.test 60 A 127.0.0.9", "app.test 60 TXT exists"})
  void aNameWithoutRecordsLosesItsMembersUntilItReturns(String zone) throws IOException {
    server.holds(APP);
    Rounds rounds = watch(addresses("app.test:80"));
    server.holds(zone);
    assertDroppedAfter30Seconds(rounds);

    server.holds(APP);
    assertThat(rounds.next().addresses()).containsExactly("127.0.0.1:80");
    server.holds(zone);
    assertDroppedAfter30Seconds(rounds);
  }

  @Test
  void aFamilyLosesItsMembersAndIsThenNoProblem() throws IOException {
    server.holds(APP, "app.test 60 AAAA ::1");
    Rounds rounds = watch(addresses("app.test:80"));
    server.holds(APP);

    assertDroppedAfter30Seconds(rounds, "127.0.0.1:80");
    assertThat(rounds.failures).isEmpty();
    assertThat(rounds.pause()).isEqualTo(ofSeconds(60));
  }

  @Test
  void aFamilyGoesThoughTheOtherNeverAnswers() throws IOException {
    server.holds(APP);
    server.faults.put("AAAA app.test", Rcode.SERVFAIL);
    Rounds rounds = watch(addresses("app.test:80"));
    server.holds();

    assertThat(rounds.after(ofMinutes(1)).addresses()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {Rcode.SERVFAIL, Rcode.REFUSED, Rcode.FORMERR, Rcode.NOTIMP})
  void anOutageDropsNothingAndStartsTheTimeAgain(int code) throws IOException {
    server.holds(APP);
    Rounds rounds = watch(addresses("app.test:80"));
    server.holds();
    rounds.next().after(ofSeconds(25));
    server.faults.put("A app.test", code);
    rounds.after(ofMinutes(2));
    server.faults.clear();

    assertThat(rounds.next().after(ofSeconds(20)).addresses()).containsExactly("127.0.0.1:80");
    assertThat(rounds.next().addresses()).isEmpty();
  }

  @Test
  void aServerThatHasStoppedDropsNothing() throws IOException {
    server.holds(APP);
    Rounds rounds = watch(addresses("app.test:80").timeout(ofSeconds(5)));
    server.close();

    assertThat(rounds.after(ofMinutes(2)).addresses()).containsExactly("127.0.0.1:80");
  }

  @Test
  void aDenialInAnEarlierSearchDomainDoesNotCount() throws IOException {
    server.holds("app.two.test 60 A 127.0.0.2");
    Rounds rounds = watch(addresses("app:80").searchDomains(List.of("one.test", "two.test")));
    server.faults.put("AAAA app.one.test", Rcode.SERVFAIL);

    assertThat(rounds.after(ofMinutes(2)).addresses()).containsExactly("127.0.0.2:80");
  }

  @Test
  void aNameThatLeavesTheHostsFileGoes() throws IOException {
    Files.writeString(hosts, "127.0.0.1 app.test\n");
    Rounds rounds = watch(addresses("app.test:80"));
    Files.writeString(hosts, "");

    assertDroppedAfter30Seconds(rounds);
  }

  @Test
  void aNameThatNeverExistedLeavesTheListedUpstreams() {
    assertThat(watch(addresses("app.test:80")).after(ofMinutes(2)).updates).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"unrelated.test 60 A 127.0.0.9", SERVICE + " 60 SRV 0 0 0 .", TO_OTHER})
  void aServiceThatLeadsNowhereLosesItsMembers(String record) throws IOException {
    server.holds(TO_APP, APP);
    Rounds rounds = watch(srv(SERVICE));
    server.holds(record, APP);

    assertDroppedAfter30Seconds(rounds);
  }

  @Test
  void aTargetThatIsGoneLosesItsMembers() throws IOException {
    server.holds(TO_APP, TO_OTHER, APP, "other.test 60 A 127.0.0.2");
    Rounds rounds = watch(srv(SERVICE));
    server.holds(TO_APP, TO_OTHER, APP);

    assertDroppedAfter30Seconds(rounds, "127.0.0.1:80");
  }

  @Test
  void newTargetsThatCannotBeLookedUpEmptyNothing() throws IOException {
    server.holds(TO_APP, APP);
    Rounds rounds = watch(srv(SERVICE));
    server.holds(TO_OTHER);
    server.faults.put("A other.test", Rcode.SERVFAIL);

    assertThat(rounds.after(ofMinutes(3)).addresses()).containsExactly("127.0.0.1:80");
  }

  @Test
  void aPoolEmptiesAfterTheTimeThatIsSet() throws IOException {
    server.holds(APP);
    DnsDiscovery.Builder dns =
        addresses("app.test:80").ttlBounds(ofMillis(10), ofMillis(10)).dropAfter(ofMillis(50));
    UpstreamPool pool =
        rig.own(UpstreamPool.builder("app").discovery(dns.build(rig.group())).build());
    Waits.get(pool.ready());
    assertThat(pool.members()).hasSize(1);

    server.holds();
    Waits.eventually(() -> assertThat(pool.members()).isEmpty());
  }
}

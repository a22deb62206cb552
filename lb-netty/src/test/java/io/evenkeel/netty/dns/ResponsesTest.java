package io.evenkeel.netty.dns;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.NSRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.SOARecord;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Responses that are easily misread: errors, referrals, and answers that lack records. */
class ResponsesTest extends DnsFixture {
  private static final Name ZONE = Name.fromConstantString("test.");
  private static final Record NS = new NSRecord(ZONE, DClass.IN, 60, ZONE);
  private static final Record SOA = new SOARecord(ZONE, DClass.IN, 60, ZONE, ZONE, 1, 1, 1, 1, 60);

  private DnsDiscovery.Builder app() {
    return addresses("app.test:80").ipv4Only();
  }

  /** Answers NOERROR without records, with these in the authority section. */
  private static BiFunction<Message, Message, byte[]> emptyWith(Record... authority) {
    return (query, response) -> {
      response.removeAllRecords(Section.ANSWER);
      response.getHeader().setRcode(Rcode.NOERROR);
      Stream.of(authority).forEach(record -> response.addRecord(record, Section.AUTHORITY));
      return response.toWire();
    };
  }

  /** As Consul does: three records without EDNS, what fits with it, and never the TC bit. */
  private static byte[] trimmed(Message query, Message response) {
    OPTRecord edns = query.getOPT();
    List<Record> answers = List.copyOf(response.getSection(Section.ANSWER));
    for (int count = answers.size();
        edns == null ? count > 3 : response.toWire().length > edns.getPayloadSize();
        count--) {
      response.removeRecord(answers.get(count - 1), Section.ANSWER);
    }
    return response.toWire();
  }

  @ParameterizedTest
  @ValueSource(ints = {Rcode.FORMERR, Rcode.NOTIMP, Rcode.SERVFAIL})
  void aServerThatRefusesEdnsIsAskedWithoutIt(int code) throws IOException {
    server.holds("app.test 60 A 127.0.0.1");
    server.overUdp =
        (query, response) -> {
          Message refusal = new Message(query.getHeader().getID()); // it has no question
          refusal.getHeader().setFlag(Flags.QR);
          refusal.getHeader().setRcode(code);
          return (query.getOPT() == null ? response : refusal).toWire();
        };

    assertThat(watch(app()).addresses()).containsExactly("127.0.0.1:80");
  }

  @Test
  void aFirewallThatDropsEdnsIsPassed() throws IOException {
    server.holds("app.test 60 A 127.0.0.1");
    server.overUdp = (query, response) -> query.getOPT() == null ? response.toWire() : null;

    Rounds rounds = watch(app().timeout(ofMillis(200)));
    for (int round = 0; round < 20 && rounds.members().isEmpty(); round++) {
      rounds.next(); // a busy machine may miss so short a timeout
    }
    assertThat(rounds.addresses()).containsExactly("127.0.0.1:80");
  }

  @Test
  void anExtendedErrorIsNoDenial() {
    server.overUdp =
        (query, response) -> {
          response.addRecord(new OPTRecord(512, Rcode.BADVERS >> 4, 0), Section.ADDITIONAL);
          return emptyWith().apply(query, response);
        };

    assertThat(watch(app()).failures).singleElement().asString().contains("BADVERS");
  }

  @Test
  void aReferralIsAnOutageUnlessItHasAnSoa() throws IOException {
    server.holds("app.test 60 A 127.0.0.1");
    Rounds rounds = watch(app());

    server.overUdp = emptyWith(NS);
    assertThat(rounds.after(ofMinutes(3)).addresses()).containsExactly("127.0.0.1:80");
    assertThat(rounds.failures).singleElement().asString().contains("not recursive");

    server.overUdp = emptyWith(NS, SOA);
    assertThat(rounds.after(ofMinutes(1)).addresses()).isEmpty();
  }

  @Test
  void aReferralLeadsToTheNextServerAndNotTheNextDomain() throws IOException {
    NameServer referring = rig.own(new NameServer());
    referring.overUdp = emptyWith(NS);
    server.holds("app.one.test 60 A 127.0.0.1", "app.two.test 60 A 127.0.0.2");

    Rounds rounds =
        watch(
            addresses("app:80")
                .searchDomains(List.of("one.test", "two.test"))
                .nameServers(List.of(referring.address(), server.address())));

    assertThat(rounds.addresses()).containsExactly("127.0.0.1:80");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aResponseToAnotherQueryIsIgnored(boolean otherId) throws IOException {
    server.holds("app.test 60 A 127.0.0.1");
    server.overUdp =
        (query, response) -> {
          if (otherId) {
            response.getHeader().setID(query.getHeader().getID() ^ 1);
          } else {
            response.removeAllRecords(Section.QUESTION);
            response.addRecord(Record.newRecord(ZONE, Type.A, DClass.IN), Section.QUESTION);
          }
          return response.toWire();
        };

    assertThat(watch(app().timeout(ofMillis(100))).failures)
        .singleElement()
        .asString()
        .contains("gave no answer");
  }

  @Test
  void aServiceThatIsTrimmedWithoutTheTcBitIsFoundWhole() throws IOException {
    server.overUdp = ResponsesTest::trimmed;
    server.holds(
        Stream.concat(
                Stream.of("node.test 60 A 127.0.0.1"),
                IntStream.rangeClosed(1, 300)
                    .mapToObj(port -> "web.test 0 SRV 1 1 " + port + " node.test."))
            .toArray(String[]::new));

    assertThat(watch(srv("web.test")).members()).hasSize(300);
  }

  @Test
  void anAnswerThatIsKnownToBeTrimmedIsNotUsedWhenTcpFails() throws IOException {
    server.overUdp = (query, response) -> trimmed(new Message(), response); // EDNS is lost
    server.holds(manyAddresses(10));
    Rounds rounds = watch(app());
    assertThat(rounds.members()).hasSize(10);

    server.tcpManner = NameServer.Tcp.HANGS_UP;
    assertThat(rounds.after(ofMinutes(2)).members()).hasSize(10);
    assertThat(rounds.failures).singleElement().asString().contains("TCP");
  }

  @Test
  void aServerWithoutTcpStillServes() throws IOException {
    server.overUdp = ResponsesTest::trimmed;
    server.tcpManner = NameServer.Tcp.HANGS_UP;
    server.holds(manyAddresses(100));
    Rounds rounds = watch(app());

    assertThat(rounds.members()).hasSize(100);
    assertThat(rounds.failures).isEmpty();
  }

  @Test
  void aDatagramThatEndsWithinARecordIsAskedAgainOverTcp() throws IOException {
    server.holds(manyAddresses(2));
    server.overUdp =
        (query, response) -> Arrays.copyOf(response.toWire(), response.toWire().length - 2);

    assertThat(watch(app()).members()).hasSize(2);
  }

  @Test
  void aTtlWithItsTopBitSetIsLong() throws IOException {
    server.holds("app.test 60 A 127.0.0.1");
    server.overUdp =
        (query, response) -> {
          byte[] wire = response.toWire();
          wire[wire.length - 10] = (byte) 0x80; // before the length and the address
          return wire;
        };

    assertThat(watch(app()).pause()).isEqualTo(ofMinutes(5));
  }
}

package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.config.PoolPlan;
import io.evenkeel.gateway.config.RunningPool;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names come from a hosts file, and the only name server is a socket of the test's own. */
class DiscoveryKeysTest {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private DatagramSocket nameServer;

  @BeforeEach
  void makeNames() throws IOException {
    nameServer = rig.own(new DatagramSocket(new InetSocketAddress("127.0.0.1", 0)));
    hosts("127.0.0.1 app.test\n127.0.0.2 next.test\n");
  }

  private void hosts(String text) throws IOException {
    Files.writeString(folder.resolve("hosts"), text);
  }

  private String discovery(String keys) {
    return "discovery: {%s, hosts-file: hosts, name-servers: ['127.0.0.1:%d']}"
        .formatted(keys, nameServer.getLocalPort());
  }

  private static String file(String poolKeys) {
    return "listeners: [{bind: '127.0.0.1:0', pool: app}]\npools: {app: {" + poolKeys + "}}\n";
  }

  private Checked check(String poolKeys) throws IOException {
    return Checked.of(folder.resolve("gateway.yaml"), file(poolKeys));
  }

  private PoolPlan plan(String poolKeys) {
    return ConfigFile.parseYaml(folder.resolve("gateway.yaml").toString(), file(poolKeys))
        .pools()
        .get(0);
  }

  private RunningPool start(String poolKeys) {
    RunningPool running = rig.own(new RunningPool(plan(poolKeys), rig.group(), event -> {}));
    Waits.get(running.backend().pool().ready());
    return running;
  }

  private static List<String> members(RunningPool running) {
    return running.backend().pool().members().stream()
        .map(it -> it.upstream().authority())
        .toList();
  }

  @Test
  void checkSaysWhatWillBeLookedUpAndAsksNothing() throws IOException {
    assertThat(check(discovery("srv: _http._tcp.app.test") + ", warm-connections: 2").meaning())
        .contains(
            "(least-connections in priority tiers): the SRV targets of _http._tcp.app.test with 2 warm connections each");
    assertThat(check(discovery("dns: 'web.test:80'") + ", upstreams: ['127.0.0.1:81']").meaning())
        .contains("(least-connections): the addresses of web.test:80; until then 127.0.0.1:81");
    nameServer.send(new DatagramPacket(new byte[1], 1, nameServer.getLocalSocketAddress()));
    DatagramPacket first = new DatagramPacket(new byte[512], 512);
    nameServer.receive(first);
    assertThat(first.getLength()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ndots: 1                              | needs either
          dns: "a.test:80", srv: a.test         | needs either
          dns: a.test                           | the port is missing
          dns: "127.0.0.1:80"                   | has no name to look up
          srv: "a.test:80"                      | is not a DNS name
          srv: a.test, name-servers: [ns.test]  | must be an IP address
          srv: a.test, name-servers: []         | must not be empty
          srv: a.test, family: ipv5             | unknown family
          srv: a.test, min-ttl: 1h              | must not be shorter than min-ttl
          srv: a.test, drop-after: soon         | soon
          """)
  void aWrongSectionIsRefused(String keys, String cause) throws IOException {
    check("discovery: {" + keys + "}").assertRefused(2, cause);
  }

  @Test
  void discoveredMembersGetWarmConnections() {
    Origin origin = rig.origin();
    start(discovery("dns: 'app.test:" + origin.port() + "'") + ", warm-connections: 2");
    Waits.eventually(() -> assertThat(origin.connections).hasSize(2));
  }

  @Test
  void anUnchangedSectionKeepsItsMembersThroughAReload() throws IOException {
    String keys = discovery("dns: 'app.test:80'") + ", upstreams: ['127.0.0.9:80']";
    RunningPool running = start(keys);
    UpstreamPool pool = running.backend().pool();
    try (Lease lease = pool.tryAcquire().orElseThrow()) {
      pool.drain(lease.upstream());
      hosts("");
      running.follow(plan(keys + ", balancer: round-robin"));
      assertThat(members(running)).containsExactly("127.0.0.1:80");
      assertThat(pool.members().get(0).inFlight()).isEqualTo(1);
      assertThat(pool.members().get(0).state()).isEqualTo(MemberState.DRAINING);
    }
  }

  @Test
  void aReloadMovesBetweenListsAndNames() {
    RunningPool running = start("upstreams: ['127.0.0.9:80']");
    running.follow(plan(discovery("dns: 'app.test:80'")));
    assertThat(members(running)).isNotEmpty();
    Waits.eventually(() -> assertThat(members(running)).containsExactly("127.0.0.1:80"));
    running.follow(plan(discovery("dns: 'next.test:80'")));
    Waits.eventually(() -> assertThat(members(running)).containsExactly("127.0.0.2:80"));
    running.follow(plan("upstreams: ['127.0.0.8:80']"));
    assertThat(members(running)).containsExactly("127.0.0.8:80");
  }
}

package io.evenkeel.netty.dns;

import static java.time.Duration.ofHours;

import io.evenkeel.netty.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Points a discovery at the test's own server and files, so that it can ask no other. */
abstract class DnsFixture {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  NameServer server;
  Path hosts;
  Path resolvConf;

  @BeforeEach
  void startServer() throws IOException {
    server = rig.own(new NameServer());
    hosts = folder.resolve("hosts");
    resolvConf = Files.writeString(folder.resolve("resolv.conf"), "nameserver " + server.address());
  }

  DnsDiscovery.Builder addresses(String authority) {
    return confined(DnsDiscovery.addresses(authority));
  }

  DnsDiscovery.Builder srv(String name) {
    return confined(DnsDiscovery.srv(name));
  }

  private DnsDiscovery.Builder confined(DnsDiscovery.Builder builder) {
    builder.resolvConf = resolvConf;
    return builder.hostsFile(hosts).timeout(ofHours(1));
  }

  /** Returns after the first round. */
  Rounds watch(DnsDiscovery.Builder builder) {
    Rounds rounds = rig.own(new Rounds());
    builder.pause = rounds;
    builder.clock = () -> rounds.now;
    builder.build(rig.group()).start(rounds);
    rounds.pause();
    return rounds;
  }

  static String[] manyAddresses(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> "app.test 60 A 127.0.1." + n)
        .toArray(String[]::new);
  }
}

package io.evenkeel.netty.dns;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.resolver.HostsFileEntriesProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.random.RandomGenerator;

/** All that a round of lookups needs from files, read anew each time so that edits take effect. */
record Environment(ResolvConf conf, HostsFileEntriesProvider hosts, RandomGenerator queryIds) {
  /** Reads the files. This blocks, so it must not run on an event loop. */
  static Environment read(DnsSettings settings) {
    try {
      return new Environment(
          ResolvConf.read(settings.resolvConf()).overriddenBy(settings),
          HostsFileEntriesProvider.parser().parse(settings.hostsFile().toFile(), ISO_8859_1),
          seededRandom());
    } catch (IOException failure) {
      throw new CompletionException(failure);
    }
  }

  /** A DRBG reads its seed at its first use, and no file after that. */
  private static RandomGenerator seededRandom() {
    SecureRandom random;
    try {
      random = SecureRandom.getInstance("DRBG");
    } catch (NoSuchAlgorithmException otherProviders) {
      random = new SecureRandom();
    }
    random.nextBytes(new byte[1]);
    return random;
  }

  /** The addresses that the hosts file lists for a name. */
  List<InetAddress> listed(String name, DnsRecordType family) {
    return (family.equals(DnsRecordType.A) ? hosts.ipv4Entries() : hosts.ipv6Entries())
        .getOrDefault(Names.canonical(name), List.of());
  }
}

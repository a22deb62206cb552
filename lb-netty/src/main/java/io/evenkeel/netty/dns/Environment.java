package io.evenkeel.netty.dns;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.resolver.HostsFileEntriesProvider;
import io.netty.resolver.dns.DnsNameResolver;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletionException;

/** All that a round of lookups needs from files, read anew each time so that edits take effect. */
record Environment(
    ResolvConf conf, HostsFileEntriesProvider hosts, DnsNameResolverBuilder resolver) {
  /** Reads the files. This blocks, so it must not run on an event loop. */
  static Environment read(DnsSettings settings) {
    try {
      // Netty reads files too: as this class is initialised, and in its builder's constructor.
      MethodHandles.lookup().ensureInitialized(DnsNameResolver.class);
      return new Environment(
          ResolvConf.read(settings.resolvConf()).overriddenBy(settings),
          HostsFileEntriesProvider.parser().parse(settings.hostsFile().toFile(), ISO_8859_1),
          new DnsNameResolverBuilder());
    } catch (IOException | IllegalAccessException failure) {
      throw new CompletionException(failure);
    }
  }

  /** The addresses that the hosts file lists for a name. */
  List<InetAddress> listed(String name, DnsRecordType family) {
    return (family.equals(DnsRecordType.A) ? hosts.ipv4Entries() : hosts.ipv6Entries())
        .getOrDefault(Names.canonical(name), List.of());
  }
}

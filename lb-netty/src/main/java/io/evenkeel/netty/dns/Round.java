package io.evenkeel.netty.dns;

import io.netty.handler.codec.dns.DnsRecordType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/**
 * One round of the lookups that a pool's members depend on. It holds what the lookups need, and
 * collects their problems and their shortest TTL.
 */
final class Round {
  final Environment environment;
  final NameServers servers;
  final List<DnsRecordType> families;

  /** The problems are sorted, so that the same ones give the same message and are logged once. */
  private final TreeSet<String> problems = new TreeSet<>();

  private long ttl = Integer.MAX_VALUE;

  Round(Environment environment, DnsClient client, List<DnsRecordType> families) {
    this.environment = environment;
    this.servers = new NameServers(client, environment.conf().servers());
    this.families = families;
  }

  void expiresWithin(long seconds) {
    ttl = Math.min(ttl, seconds);
  }

  void report(String problem) {
    problems.add(problem);
  }

  Duration ttl() {
    return Duration.ofSeconds(ttl);
  }

  Optional<String> problem() {
    return problems.stream()
        .findFirst()
        .map(
            first ->
                problems.size() == 1 ? first : first + " (and " + (problems.size() - 1) + " more)");
  }
}

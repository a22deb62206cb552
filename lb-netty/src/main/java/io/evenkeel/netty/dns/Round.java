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
  final Duration dropAfter;
  final long startedAt;

  /** The problems are sorted, so that the same ones give the same message and are logged once. */
  private final TreeSet<String> problems = new TreeSet<>();

  private long ttl = Integer.MAX_VALUE;
  private boolean sawOutage;
  private boolean droppedRecords;

  Round(Environment environment, NameServers servers, DnsSettings settings) {
    this.environment = environment;
    this.servers = servers;
    this.families = settings.families();
    this.dropAfter = settings.dropAfter();
    this.startedAt = settings.clock().getAsLong();
  }

  void expiresWithin(long seconds) {
    ttl = Math.min(ttl, seconds);
  }

  void report(String problem) {
    problems.add(problem);
  }

  /** Reports a question that got no answer, as opposed to the answer that there is no record. */
  void reportOutage(String problem) {
    sawOutage = true;
    report(problem);
  }

  boolean sawOutage() {
    return sawOutage;
  }

  void noteDroppedRecords() {
    droppedRecords = true;
  }

  boolean droppedRecords() {
    return droppedRecords;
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

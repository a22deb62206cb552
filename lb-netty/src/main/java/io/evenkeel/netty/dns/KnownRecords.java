package io.evenkeel.netty.dns;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import io.evenkeel.core.internal.Text;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.dns.DnsRecordType;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last good records of one name, kept separately for each type. The name is looked up through
 * the search domains. Records stay through any outage, and go once their {@link Absence} has held.
 */
final class KnownRecords<T> {
  private static final Logger LOG = LoggerFactory.getLogger(KnownRecords.class);

  private final String name;
  private final Function<ByteBuf, T> decoder;
  private final Map<DnsRecordType, List<T>> known = new HashMap<>();
  private final Map<DnsRecordType, Absence> absences = new HashMap<>();

  /** The full name that the records belong to. */
  private String owner = "";

  KnownRecords(String name, Function<ByteBuf, T> decoder) {
    this.name = name;
    this.decoder = decoder;
  }

  CompletableFuture<List<T>> refresh(Round round, List<DnsRecordType> types) {
    return search(round, types, round.environment.conf().candidates(name).iterator())
        .thenApply(done -> known.values().stream().flatMap(List::stream).toList());
  }

  /** Stores records from the hosts file. They stay until DNS returns some, or denies them. */
  void override(DnsRecordType type, List<T> records) {
    owner = "";
    known.put(type, records);
    absences.remove(type);
  }

  private CompletableFuture<Void> search(
      Round round, List<DnsRecordType> types, Iterator<String> candidates) {
    String candidate = candidates.next();
    List<CompletableFuture<Answer<T>>> asked =
        types.stream().map(type -> round.servers.ask(candidate, type, decoder)).toList();
    return CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new))
        .thenCompose(
            done -> {
              List<Answer<T>> answers = asked.stream().map(CompletableFuture::join).toList();
              boolean absent = answers.stream().allMatch(it -> !it.found() && it.failure() == null);
              // A later search domain may hold another service of the same name. So the search
              // stops at a failure, and at the name that had the records before.
              if (absent && !candidate.equals(owner) && candidates.hasNext()) {
                return search(round, types, candidates);
              }
              if (absent) {
                round.report(
                    Names.canonical(name)
                        + " has no "
                        + types.stream().map(DnsRecordType::name).collect(joining(" or "))
                        + " record");
                types.forEach(type -> confirmAbsence(round, type));
              } else {
                learn(round, candidate, types, answers);
              }
              return completedFuture(null);
            });
  }

  private void learn(
      Round round, String candidate, List<DnsRecordType> types, List<Answer<T>> answers) {
    if (!candidate.equals(owner) && answers.stream().anyMatch(Answer::found)) {
      owner = candidate;
      known.clear();
      absences.clear();
    }
    for (int index = 0; index < types.size(); index++) {
      DnsRecordType type = types.get(index);
      Answer<T> answer = answers.get(index);
      String failure = answer.failure();
      if (answer.found()) {
        known.put(type, answer.records());
        absences.remove(type);
        round.expiresWithin(answer.ttl());
      } else if (failure != null) {
        absences.remove(type);
        round.reportOutage(failure);
      } else if (!candidate.equals(owner)) {
        absences.remove(type); // the search stopped before it reached the records' name
      } else if (confirmAbsence(round, type)) {
        round.report(candidate + " has no " + type.name() + " record any more");
      }
    }
  }

  /** Drops the type's records if their absence has held. Returns whether any are still kept. */
  private boolean confirmAbsence(Round round, DnsRecordType type) {
    if (known.getOrDefault(type, List.of()).isEmpty()) {
      return false;
    }
    if (!absences.computeIfAbsent(type, unused -> new Absence()).confirm(round)) {
      return true;
    }
    LOG.warn(
        "{} has had no {} record for {}, so its members are dropped",
        Names.canonical(name),
        type.name(),
        Text.of(round.dropAfter));
    known.remove(type);
    absences.remove(type);
    round.noteDroppedRecords();
    return false;
  }
}

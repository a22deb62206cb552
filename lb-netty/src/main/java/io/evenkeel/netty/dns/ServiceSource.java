package io.evenkeel.netty.dns;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import io.evenkeel.core.upstream.Upstream;
import io.netty.handler.codec.dns.DnsRecordType;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One member for each address of each SRV target of a name. */
final class ServiceSource implements Source {
  /**
   * Lookups are limited, because a burst of hundreds of datagrams would overflow a socket's buffer.
   */
  private static final int TARGETS_AT_ONCE = 16;

  private final String name;
  private final KnownRecords<Service> records;
  private final Map<String, Host> hosts = new HashMap<>();

  ServiceSource(String name) {
    this.name = name;
    this.records = new KnownRecords<>(name, Service::decode);
  }

  @Override
  public CompletableFuture<List<Upstream>> refresh(Round round) {
    return records
        .refresh(round, List.of(DnsRecordType.SRV))
        .thenCompose(
            found -> {
              List<Service> usable =
                  found.stream().filter(Service::isUsable).sorted(Service.BEST_FIRST).toList();
              if (usable.isEmpty() && !found.isEmpty()) {
                round.report("the SRV records of " + Names.canonical(name) + " offer no target");
              }
              return resolveTargets(round, usable);
            });
  }

  private CompletableFuture<List<Upstream>> resolveTargets(Round round, List<Service> services) {
    Set<String> targets = services.stream().map(Service::target).collect(toSet());
    hosts.keySet().retainAll(targets);
    Map<String, List<InetAddress>> addresses = new HashMap<>();
    CompletableFuture<?>[] lanes = new CompletableFuture<?>[TARGETS_AT_ONCE];
    Arrays.fill(lanes, completedFuture(null));
    int next = 0;
    for (String target : targets) {
      Host host = hosts.computeIfAbsent(target, Host::new);
      int lane = next++ % lanes.length;
      lanes[lane] =
          lanes[lane]
              .thenCompose(free -> host.refresh(round))
              .thenAccept(found -> addresses.put(target, found));
    }
    return CompletableFuture.allOf(lanes)
        .thenApply(
            done ->
                services.stream()
                    .flatMap(it -> it.members(requireNonNull(addresses.get(it.target()))))
                    .distinct()
                    .toList());
  }
}

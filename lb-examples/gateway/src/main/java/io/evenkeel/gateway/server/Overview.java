package io.evenkeel.gateway.server;

import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.config.ListenerPlan;
import io.evenkeel.gateway.log.RecentFailures;
import io.evenkeel.netty.memory.MemoryBudget;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The parts of {@code /status} that are not about pools. */
final class Overview {
  private static final int MOST_LINES = 100;

  private Overview() {}

  /** The addresses are those of the plan's listeners, in their order. */
  static Map<String, Object> of(GatewayPlan plan, List<String> addresses) {
    Map<String, Object> parts = new LinkedHashMap<>();
    parts.put(
        "listeners",
        IntStream.range(0, addresses.size())
            .mapToObj(at -> describe(plan.listeners().get(at), addresses.get(at)))
            .toList());
    parts.put(
        "certificates",
        plan.certificates().stream()
            .map(
                it ->
                    Map.of(
                        "subject",
                        it.subject(),
                        "expiresMs",
                        it.expires().toEpochMilli(),
                        "due",
                        it.warningAt(Instant.now()).isPresent()))
            .distinct()
            .toList());
    parts.put(
        "memory",
        Map.of(
            "usedBytes",
            MemoryBudget.shared().used(),
            "limitBytes",
            MemoryBudget.shared().limit()));
    parts.put("failures", RecentFailures.list());
    return parts;
  }

  private static Map<String, Object> describe(ListenerPlan listener, String address) {
    return Map.of(
        "bind",
        address,
        "summary",
        listener.summary(),
        "details",
        listener.details().stream().limit(MOST_LINES).map(String::strip).toList());
  }
}

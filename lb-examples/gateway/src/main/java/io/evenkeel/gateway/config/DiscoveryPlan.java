package io.evenkeel.gateway.config;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.netty.dns.DnsDiscovery;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pool's {@code discovery}. */
final class DiscoveryPlan {
  private static final Duration MIN_TTL = Duration.ofSeconds(1);
  private static final Duration MAX_TTL = Duration.ofMinutes(5);

  final boolean hasPriorities;
  private final DnsDiscovery.Builder dns;
  private final String identity;
  private final String summary;

  DiscoveryPlan(Value value) {
    Section section =
        value.section(
            "dns",
            "srv",
            "family",
            "name-servers",
            "search-domains",
            "ndots",
            "hosts-file",
            "min-ttl",
            "max-ttl",
            "timeout",
            "drop-after");
    if (section.has("dns") == section.has("srv")) {
      throw value.error("discovery needs either 'dns: NAME:PORT' or 'srv: NAME'");
    }
    hasPriorities = section.has("srv");
    Value name = section.required(hasPriorities ? "srv" : "dns");
    dns =
        name.blame(
            () ->
                hasPriorities
                    ? DnsDiscovery.srv(name.text())
                    : DnsDiscovery.addresses(name.text()));
    section
        .set("family", Function.identity(), this::family)
        .set("name-servers", Value::texts, dns::nameServers)
        .set("search-domains", Value::texts, dns::searchDomains)
        .set("ndots", Value::integer, dns::ndots)
        .set("hosts-file", Value::path, dns::hostsFile)
        .set("timeout", Value::duration, dns::timeout)
        .set("drop-after", Value::duration, dns::dropAfter);
    Duration min = section.optional("min-ttl").map(Value::duration).orElse(MIN_TTL);
    Duration max = section.optional("max-ttl").map(Value::duration).orElse(MAX_TTL);
    section
        .optional("min-ttl")
        .or(() -> section.optional("max-ttl"))
        .ifPresent(bound -> bound.blame(() -> dns.ttlBounds(min, max)));
    identity = value.toString();
    summary =
        (hasPriorities ? "the SRV targets of " : "the addresses of ") + name.written().strip();
  }

  private DnsDiscovery.Builder family(Value word) {
    return switch (word.oneOf("family", List.of("both", "ipv4", "ipv6"))) {
      case "ipv4" -> dns.ipv4Only();
      case "ipv6" -> dns.ipv6Only();
      default -> dns;
    };
  }

  boolean isSameAs(@Nullable DiscoveryPlan other) {
    return other != null && identity.equals(other.identity);
  }

  Discovery build(EventLoopGroup group) {
    return dns.build(group);
  }

  @Override
  public String toString() {
    return summary;
  }
}

package io.evenkeel.netty.dns;

import io.evenkeel.netty.transport.Transport;
import io.netty.handler.codec.dns.DnsRecordType;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the builder collected. A null is left to {@code resolv.conf}. */
record DnsSettings(
    Transport transport,
    List<DnsRecordType> families,
    @Nullable List<InetSocketAddress> nameServers,
    @Nullable List<String> searchDomains,
    @Nullable Integer ndots,
    Path hostsFile,
    Path resolvConf,
    Duration minTtl,
    Duration maxTtl,
    Duration timeout,
    Watch.Pause pause) {}

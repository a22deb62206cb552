package io.evenkeel.netty.dns;

import io.evenkeel.netty.transport.Transport;
import io.netty.handler.codec.dns.DnsRecordType;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link DnsDiscovery}. A null one is taken from {@code resolv.conf}. */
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
    Duration dropAfter,
    LongSupplier clock,
    Watch.Pause pause) {}

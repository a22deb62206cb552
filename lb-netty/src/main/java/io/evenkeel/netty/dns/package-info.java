/**
 * Turning upstreams' host names into addresses, without ever making an event loop wait.
 *
 * <p>A {@link io.evenkeel.netty.dns.NameResolver} does one lookup. The library remembers the
 * answer, renews it in the background while it is in use, and keeps it when a renewal fails. It
 * drops the answer once the name has not existed for 30 seconds.
 *
 * <p>A {@link io.evenkeel.netty.dns.DnsDiscovery} instead makes each address of a name a member of
 * its own, with its own count and health.
 */
@NullMarked
package io.evenkeel.netty.dns;

import org.jspecify.annotations.NullMarked;

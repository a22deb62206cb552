package io.evenkeel.netty.internal.proxy;

/**
 * An HTTP proxy's timeouts for an exchange.
 *
 * @param idleNanos how long a client may keep an exchange waiting, unless its route says otherwise
 */
public record Timeouts(long filterNanos, long idleNanos, long tunnelNanos) {}

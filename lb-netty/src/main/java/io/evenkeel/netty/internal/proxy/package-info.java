/**
 * Joins a client to an upstream.
 *
 * <p>For HTTP, {@code HttpAcceptor} takes each request from its connection and makes a {@code
 * ProxyExchange}. That runs the {@code FilterChain}, and hands the request to a {@code Forwarder},
 * which sends it on each attempt. A {@code ResponseRelay} brings the response back. For TCP, {@code
 * TcpSession} does the same with a relay. Everything here runs on the client's event loop.
 */
@NullMarked
package io.evenkeel.netty.internal.proxy;

import org.jspecify.annotations.NullMarked;

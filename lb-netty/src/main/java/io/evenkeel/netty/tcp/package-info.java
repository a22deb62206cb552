/**
 * Balancing whole TCP connections.
 *
 * <p>A {@link io.evenkeel.netty.tcp.TcpProxy} chooses an upstream once per client connection and
 * then only copies bytes, so it suits any protocol. Each connection is one lease for as long as it
 * is open.
 */
@NullMarked
package io.evenkeel.netty.tcp;

import org.jspecify.annotations.NullMarked;

/**
 * Connections to a pool's members.
 *
 * <p>A {@link io.evenkeel.netty.connection.Dialer} knows how to open one. A {@link
 * io.evenkeel.netty.connection.Backend} joins a pool to a dialer, and keeps connections that are
 * not in use. Probes take the same dialer, so that they test the path that traffic takes.
 *
 * <p>Each event loop has connections of its own. Both connections of an exchange therefore share
 * one thread, and nothing on a request's path is handed to another.
 */
@NullMarked
package io.evenkeel.netty.connection;

import org.jspecify.annotations.NullMarked;

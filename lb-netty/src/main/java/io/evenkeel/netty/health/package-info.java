/**
 * Probes for a pool's {@link io.evenkeel.core.health.HealthCheck}.
 *
 * <p>Each probe opens a connection of its own, on an event loop, and closes it when it has its
 * result or the pool gives up. Give it the {@link io.evenkeel.netty.connection.Dialer} that the
 * backend uses, and it tests the path that traffic takes.
 */
@NullMarked
package io.evenkeel.netty.health;

import org.jspecify.annotations.NullMarked;

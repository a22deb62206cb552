/**
 * How the process ends. A gateway that has run out of memory or lost an event loop can keep its
 * ports open and serve nobody, so it exits and leaves the restart to whatever started it.
 *
 * <p>{@link io.evenkeel.gateway.exit.Exit} ends the process, and the other classes notice when it
 * must. Gateway code that catches a {@code Throwable}, or takes one from a future, passes it to
 * {@link io.evenkeel.gateway.exit.Exit#ifOutOfMemory} first.
 */
@NullMarked
package io.evenkeel.gateway.exit;

import org.jspecify.annotations.NullMarked;

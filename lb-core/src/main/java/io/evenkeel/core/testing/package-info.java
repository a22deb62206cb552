/**
 * Testing strategies and pools without a socket, a thread or a test framework.
 *
 * <p>A {@link io.evenkeel.core.testing.BalancerFixture} runs one strategy over members whose state
 * a test sets by hand. {@link io.evenkeel.core.testing.BalancerContract} holds what every strategy
 * must do. For a real pool, {@link io.evenkeel.core.testing.VirtualTime} is the clock and the
 * scheduler, and a {@link io.evenkeel.core.testing.ScriptedHealthChecker} answers the probes.
 * Everything is deterministic, and nothing here is thread-safe.
 */
@NullMarked
package io.evenkeel.core.testing;

import org.jspecify.annotations.NullMarked;

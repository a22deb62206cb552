/**
 * The pool: its members, their load, and the queue of callers that wait for one.
 *
 * <p>An {@link io.evenkeel.core.pool.UpstreamPool} hands out a {@link io.evenkeel.core.pool.Lease}
 * for each piece of work. A member's load is its number of open leases. Choosing a member and
 * counting the lease are one step, so two threads never both see the same member as idle.
 * Completing the lease tells the pool how the work went, which is how it learns of failing members.
 *
 * <p>A pool starts no thread and does no I/O. Given a clock, a scheduler and randomness that a test
 * controls, it behaves the same on every run.
 */
@NullMarked
package io.evenkeel.core.pool;

import org.jspecify.annotations.NullMarked;

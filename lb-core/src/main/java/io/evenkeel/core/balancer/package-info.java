/**
 * Strategies: the part of a pool that chooses.
 *
 * <p>The pool measures and the balancer chooses. A {@link io.evenkeel.core.balancer.Balancer} is a
 * stateless factory. Whenever a pool's membership changes, it makes a {@link
 * io.evenkeel.core.balancer.Picker} for the new {@link io.evenkeel.core.balancer.Roster}, and the
 * pool asks that picker once for each lease. All of this happens under the pool's lock, so a
 * strategy needs no synchronisation, and must be quick. The built-in strategies use nothing that
 * yours cannot.
 */
@NullMarked
package io.evenkeel.core.balancer;

import org.jspecify.annotations.NullMarked;

/**
 * Balanced calls for plain clients. An {@link io.evenkeel.core.call.Invoker} takes a lease for each
 * attempt, tells the pool how it went, retries and hedges within the same budgets as the proxies,
 * and always ends its leases.
 */
@NullMarked
package io.evenkeel.core.call;

import org.jspecify.annotations.NullMarked;

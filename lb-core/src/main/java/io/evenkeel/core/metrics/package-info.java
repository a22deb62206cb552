/**
 * Micrometer meters for a pool.
 *
 * <p>{@link io.evenkeel.core.metrics.PoolMetrics} is a binder like Micrometer's own. A request
 * never looks up a meter: the pool keeps plain counts, which the registry reads as it publishes.
 * Only this package needs Micrometer, which the application must add as a dependency.
 */
@NullMarked
package io.evenkeel.core.metrics;

import org.jspecify.annotations.NullMarked;

/**
 * Health checking: finding out which members can serve.
 *
 * <p>There are two ways, and a pool may use both. A {@link io.evenkeel.core.health.HealthCheck}
 * runs a {@link io.evenkeel.core.health.HealthChecker} against each member on a timer, and so also
 * finds a failure before any request does. {@link io.evenkeel.core.health.Ejection} watches the
 * outcomes of real traffic. It is on by default, because a server that fails fast looks idle and
 * would otherwise attract the most work.
 */
@NullMarked
package io.evenkeel.core.health;

import org.jspecify.annotations.NullMarked;

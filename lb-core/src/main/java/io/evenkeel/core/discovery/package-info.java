/**
 * Service discovery: sources that keep a pool's members up to date.
 *
 * <p>A {@link io.evenkeel.core.discovery.Discovery} always gives the whole set, never a difference,
 * so a missed update does no lasting harm.
 */
@NullMarked
package io.evenkeel.core.discovery;

import org.jspecify.annotations.NullMarked;

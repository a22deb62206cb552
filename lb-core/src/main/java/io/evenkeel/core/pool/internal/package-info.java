/** The statistics that a pool keeps for its meters. This package is not API. */
@NullMarked
package io.evenkeel.core.pool.internal;

import org.jspecify.annotations.NullMarked;

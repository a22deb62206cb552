/** The counts that a pool keeps for its meters. Not API. */
@NullMarked
package io.evenkeel.core.pool.internal;

import org.jspecify.annotations.NullMarked;

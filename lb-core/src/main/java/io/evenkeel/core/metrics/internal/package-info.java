/** What the binders of both modules share. Not API. */
@NullMarked
package io.evenkeel.core.metrics.internal;

import org.jspecify.annotations.NullMarked;

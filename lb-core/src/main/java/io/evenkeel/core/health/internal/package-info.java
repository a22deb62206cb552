/** The state machines that implement probing and ejection. This package is not API. */
@NullMarked
package io.evenkeel.core.health.internal;

import org.jspecify.annotations.NullMarked;

/** Micrometer meters for a pool. Only this package needs Micrometer, which the host must bring. */
@NullMarked
package io.evenkeel.core.metrics;

import org.jspecify.annotations.NullMarked;

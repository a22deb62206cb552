/** Helpers that the Micrometer binders of lb-core and lb-netty share. This package is not API. */
@NullMarked
package io.evenkeel.core.metrics.internal;

import org.jspecify.annotations.NullMarked;

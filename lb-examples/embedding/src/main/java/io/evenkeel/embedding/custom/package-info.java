/** A strategy and a health checker of the host's own, with lb-core alone. */
@NullMarked
package io.evenkeel.embedding.custom;

import org.jspecify.annotations.NullMarked;

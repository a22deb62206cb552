/** A bound on what messages and scripts' output hold together. */
@NullMarked
package io.evenkeel.origin.memory;

import org.jspecify.annotations.NullMarked;

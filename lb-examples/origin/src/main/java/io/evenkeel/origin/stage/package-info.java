/** A bounded queue before a pool of threads that grows and shrinks. */
@NullMarked
package io.evenkeel.origin.stage;

import org.jspecify.annotations.NullMarked;

/** Utilities that the library's modules share. This package is not API. */
@NullMarked
package io.evenkeel.core.internal;

import org.jspecify.annotations.NullMarked;

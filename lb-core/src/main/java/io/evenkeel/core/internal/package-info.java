/** Plumbing that the library's modules share. Not API. */
@NullMarked
package io.evenkeel.core.internal;

import org.jspecify.annotations.NullMarked;

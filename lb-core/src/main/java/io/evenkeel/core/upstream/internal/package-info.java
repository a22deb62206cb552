/** Storage for reported values, which the pool and the test kit share. This package is not API. */
@NullMarked
package io.evenkeel.core.upstream.internal;

import org.jspecify.annotations.NullMarked;

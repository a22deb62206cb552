/** Offers the gateway three times what its origins can serve, and sees what still gets done. */
@NullMarked
package io.evenkeel.benchmarks.overload;

import org.jspecify.annotations.NullMarked;

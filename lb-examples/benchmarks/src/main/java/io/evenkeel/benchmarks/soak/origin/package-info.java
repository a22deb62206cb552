/** The soak's origin server, and the orders that it takes from clients. */
@NullMarked
package io.evenkeel.benchmarks.soak.origin;

import org.jspecify.annotations.NullMarked;

/** Measures the echo servers with many connections, of which few are active. */
@NullMarked
package io.evenkeel.benchmarks.iomodels;

import org.jspecify.annotations.NullMarked;

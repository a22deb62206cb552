/** The programs that send requests, and how to read their reports. */
@NullMarked
package io.evenkeel.benchmarks.load;

import org.jspecify.annotations.NullMarked;

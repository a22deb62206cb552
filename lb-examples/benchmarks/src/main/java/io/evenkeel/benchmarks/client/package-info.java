/**
 * Load that wrk cannot give: on connections that outlast a round, that mostly idle, or that send by
 * the clock. A wrong or missing answer is an exception.
 */
@NullMarked
package io.evenkeel.benchmarks.client;

import org.jspecify.annotations.NullMarked;

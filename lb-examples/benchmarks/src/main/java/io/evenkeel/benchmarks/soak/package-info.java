/**
 * Runs mixed traffic through a gateway process while its origins fail and its file changes.
 *
 * <p>The run has five rounds. After each the traffic stops, the gateway comes to rest and is
 * measured. The first round warms it up, and is the baseline for the last.
 */
@NullMarked
package io.evenkeel.benchmarks.soak;

import org.jspecify.annotations.NullMarked;

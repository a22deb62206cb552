/** Measures the staged web server beside two others, with ApacheBench. */
@NullMarked
package io.evenkeel.benchmarks.origin;

import org.jspecify.annotations.NullMarked;

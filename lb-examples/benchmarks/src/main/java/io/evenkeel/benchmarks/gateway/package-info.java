/** Finds the packaged gateway, and makes the command that runs it. */
@NullMarked
package io.evenkeel.benchmarks.gateway;

import org.jspecify.annotations.NullMarked;

/** The JVM peer, which runs as a process of its own. */
@NullMarked
package io.evenkeel.benchmarks.vertx;

import org.jspecify.annotations.NullMarked;

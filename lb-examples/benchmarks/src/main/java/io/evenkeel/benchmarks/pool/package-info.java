/** Times the pool with JMH, without a socket. */
@NullMarked
package io.evenkeel.benchmarks.pool;

import org.jspecify.annotations.NullMarked;

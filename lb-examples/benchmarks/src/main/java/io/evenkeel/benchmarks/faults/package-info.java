/** What clients see through each proxy when the origins behind it misbehave, over real sockets. */
@NullMarked
package io.evenkeel.benchmarks.faults;

import org.jspecify.annotations.NullMarked;

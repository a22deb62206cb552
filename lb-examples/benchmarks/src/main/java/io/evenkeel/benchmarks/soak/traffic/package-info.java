/** The soak's clients. They are built on the JDK, so they share no code with the gateway. */
@NullMarked
package io.evenkeel.benchmarks.soak.traffic;

import org.jspecify.annotations.NullMarked;

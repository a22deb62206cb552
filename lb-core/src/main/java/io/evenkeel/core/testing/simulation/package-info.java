/**
 * A discrete-event simulator, which shows how a strategy behaves before production does.
 *
 * <p>A {@link io.evenkeel.core.testing.simulation.Scenario} describes servers and their traffic.
 * Running it sends that traffic through real pools and a real strategy in virtual time; only the
 * servers are a model. The network takes no time, and a failed request is not sent again.
 *
 * <p>A run depends only on its seed, on every JVM: all randomness is split from one {@link
 * java.util.SplittableRandom}, and all functions are {@link java.lang.StrictMath}'s.
 */
@NullMarked
package io.evenkeel.core.testing.simulation;

import org.jspecify.annotations.NullMarked;

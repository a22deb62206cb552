/** A Eureka server on loopback, for tests. */
@NullMarked
package io.evenkeel.eureka;

import org.jspecify.annotations.NullMarked;

/** A balanced HTTP client, probes and discovery, on the JDK alone. */
@NullMarked
package io.evenkeel.jdk;

import org.jspecify.annotations.NullMarked;

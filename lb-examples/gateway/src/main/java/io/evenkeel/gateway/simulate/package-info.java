/** The {@code simulate} command: runs the library's simulator, and lays out what it finds. */
@NullMarked
package io.evenkeel.gateway.simulate;

import org.jspecify.annotations.NullMarked;

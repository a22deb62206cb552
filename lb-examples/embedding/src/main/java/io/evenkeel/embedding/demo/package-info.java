/** Runs each example against stand-in servers on loopback. Nothing here is meant to be copied. */
@NullMarked
package io.evenkeel.embedding.demo;

import org.jspecify.annotations.NullMarked;

/** A TCP proxy with probes and a graceful stop. */
@NullMarked
package io.evenkeel.embedding.tcp;

import org.jspecify.annotations.NullMarked;

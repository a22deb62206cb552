/**
 * What filters do to bodies: read them whole, or transform them as they stream. {@code
 * RequestBodyFilters} stands before the replay buffer, so every attempt gets the changed body.
 * {@code ResponseFilters} runs the steps on a response, and holds its head while one of them reads
 * the body. Everything here runs on the client's event loop.
 */
@NullMarked
package io.evenkeel.netty.internal.body;

import org.jspecify.annotations.NullMarked;

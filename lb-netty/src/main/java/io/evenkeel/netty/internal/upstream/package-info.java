/**
 * Gets a request or a TCP connection to an upstream.
 *
 * <p>An {@code Attempt} is one try: a lease, then a connection from a pool, then a stream. When it
 * ends, {@code Blame} says what that means. The {@code Retrier} starts the attempts and takes the
 * first good response. All of it runs on one event loop, and none of it knows of a client's
 * channel.
 */
@NullMarked
package io.evenkeel.netty.internal.upstream;

import org.jspecify.annotations.NullMarked;

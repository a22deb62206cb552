/**
 * One request and its response, as the host's code sees them.
 *
 * <p>An {@link io.evenkeel.netty.http.exchange.Exchange} shows the request's head, never its body:
 * bodies stream past without being held. Routes read it, and a {@link
 * io.evenkeel.netty.http.exchange.Filter} may change it, answer it, or make it wait.
 */
@NullMarked
package io.evenkeel.netty.http.exchange;

import org.jspecify.annotations.NullMarked;

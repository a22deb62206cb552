/**
 * One request and its response, as the application's code sees them.
 *
 * <p>An {@link io.evenkeel.netty.http.exchange.Exchange} shows the request's head, never its body:
 * bodies stream past without being held. Routes read it, and a {@link
 * io.evenkeel.netty.http.exchange.Filter} may change it, respond to it, or make it wait.
 */
@NullMarked
package io.evenkeel.netty.http.exchange;

import org.jspecify.annotations.NullMarked;

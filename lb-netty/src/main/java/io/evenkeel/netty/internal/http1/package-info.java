/**
 * HTTP/1.0 and HTTP/1.1, towards clients and towards upstreams.
 *
 * <p>{@code Http1ServerConnection} serves a client and {@code Http1ClientConnection} talks to an
 * upstream. Each presents one exchange at a time as a {@code Stream}. Common messages are read by
 * {@code FastPathDecoder} and the rest by Netty's decoders; {@code DecodedRequests} takes requests
 * from an application's own codec instead. Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.http1;

import org.jspecify.annotations.NullMarked;

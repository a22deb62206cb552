/**
 * HTTP/2, towards clients and towards upstreams.
 *
 * <p>{@code Http2ServerConnection} serves a client and {@code Http2ClientConnection} talks to an
 * upstream. Both use Netty's frame codec and present each HTTP/2 stream as a {@code Stream}, with
 * its headers converted to the HTTP/1 form. Receive windows follow the memory budget. Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.http2;

import org.jspecify.annotations.NullMarked;

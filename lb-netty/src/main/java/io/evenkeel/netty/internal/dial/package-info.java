/**
 * Opening a connection to an upstream: the name lookup, the connect and the handshakes. Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.dial;

import org.jspecify.annotations.NullMarked;

/**
 * Opens connections to upstreams.
 *
 * <p>{@code SocketDialer} resolves the name through {@code AddressCache}, connects to each address
 * in turn with a {@code Dial}, and runs the {@code Handshakes}. Reusing connections is left to the
 * {@code upstream} package. Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.dial;

import org.jspecify.annotations.NullMarked;

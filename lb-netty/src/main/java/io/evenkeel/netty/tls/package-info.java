/**
 * Certificates and keys, read from PEM files.
 *
 * <p>{@link io.evenkeel.netty.tls.ServerTls} is what a listener shows its clients, and {@link
 * io.evenkeel.netty.tls.ClientTls} is how upstreams are verified. Each file is read and checked
 * when it is named, so a wrong one is found at start and not at the first handshake. TLS 1.2 and
 * 1.3 are spoken by the JDK. If {@code netty-tcnative-boringssl-static} is on the class path, a
 * listener uses BoringSSL for the clients that it can serve equally well.
 */
@NullMarked
package io.evenkeel.netty.tls;

import org.jspecify.annotations.NullMarked;

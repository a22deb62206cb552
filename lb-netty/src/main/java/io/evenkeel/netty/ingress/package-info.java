/**
 * What happens to a client's connection before a proxy sees it.
 *
 * <p>An {@link io.evenkeel.netty.ingress.Ingress} is the same for TCP and HTTP. In order: the
 * connection limit, a PROXY header from a trusted peer, the address lists, and TLS.
 */
@NullMarked
package io.evenkeel.netty.ingress;

import org.jspecify.annotations.NullMarked;

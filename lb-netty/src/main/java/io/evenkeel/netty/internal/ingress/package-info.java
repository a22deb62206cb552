/**
 * Admits a client's connection before a proxy sees it.
 *
 * <p>{@code IngressPipeline} applies the connection limit and the address lists, and installs the
 * handlers for the PROXY protocol and TLS. It is the same for HTTP and TCP. Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.ingress;

import org.jspecify.annotations.NullMarked;

/**
 * The parts of HTTP messages that are the same in every version.
 *
 * <p>This package has the storage and syntax of headers, the rules for paths, statuses and gRPC,
 * the size limits, and {@code ProxyError}, which lists the proxy's error responses. It does no I/O.
 * Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.message;

import org.jspecify.annotations.NullMarked;

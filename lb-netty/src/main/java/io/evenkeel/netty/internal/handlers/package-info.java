/**
 * Runs a request and its response through the application's own Netty handlers, in any version of
 * HTTP. Everything here runs on the client's event loop.
 */
@NullMarked
package io.evenkeel.netty.internal.handlers;

import org.jspecify.annotations.NullMarked;

/**
 * The exchange, which is the same whatever HTTP version either side speaks. Not API.
 *
 * <p>Heads and content cross it as Netty's HTTP/1.1 objects. Whoever is handed content releases it.
 * Everything here is confined to the client's event loop.
 */
@NullMarked
package io.evenkeel.netty.http.internal;

import org.jspecify.annotations.NullMarked;

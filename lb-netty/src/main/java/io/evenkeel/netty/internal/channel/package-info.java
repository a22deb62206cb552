/**
 * Helpers for channels and event loops that every protocol shares.
 *
 * <p>They close sockets, time them out cheaply, batch flushes, match client addresses, limit
 * connections and track the open ones for a shutdown. Nothing here knows of HTTP or of upstreams.
 * Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.channel;

import org.jspecify.annotations.NullMarked;

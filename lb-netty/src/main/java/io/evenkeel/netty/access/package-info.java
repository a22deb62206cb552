/**
 * What a proxy tells of each HTTP exchange and TCP connection that has ended.
 *
 * <p>An {@link io.evenkeel.netty.access.AccessListener} gets one {@link
 * io.evenkeel.netty.access.Access} for each, however it ended. The library writes no log itself,
 * since that would block an event loop; the proxies' meters are such a listener too.
 */
@NullMarked
package io.evenkeel.netty.access;

import org.jspecify.annotations.NullMarked;

/**
 * Event-loop groups, and the channel types that go with them.
 *
 * <p>Netty ties each channel class to one kind of event loop, and fails late when they are mixed.
 * {@link io.evenkeel.netty.transport.Transport} keeps the two together. Using it is optional: the
 * proxies run on whatever group the application's channels are on.
 */
@NullMarked
package io.evenkeel.netty.transport;

import org.jspecify.annotations.NullMarked;

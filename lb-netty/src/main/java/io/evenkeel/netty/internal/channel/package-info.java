/** Sockets, deadlines and flushing, beneath every protocol. Not API. */
@NullMarked
package io.evenkeel.netty.internal.channel;

import org.jspecify.annotations.NullMarked;

/** Joining clients to upstreams. Not API. */
@NullMarked
package io.evenkeel.netty.internal.proxy;

import org.jspecify.annotations.NullMarked;

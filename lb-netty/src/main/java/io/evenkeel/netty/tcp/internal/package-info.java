/** The byte relay, which upgraded HTTP connections share. Not API. */
@NullMarked
package io.evenkeel.netty.tcp.internal;

import org.jspecify.annotations.NullMarked;

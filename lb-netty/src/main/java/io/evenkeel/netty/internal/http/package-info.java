/** HTTP syntax and framing that the client's and the upstream's side share. Not API. */
@NullMarked
package io.evenkeel.netty.internal.http;

import org.jspecify.annotations.NullMarked;

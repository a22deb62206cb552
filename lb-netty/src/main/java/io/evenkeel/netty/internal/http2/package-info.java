/** HTTP/2. Not API. */
@NullMarked
package io.evenkeel.netty.internal.http2;

import org.jspecify.annotations.NullMarked;

/** HTTP/1.0 and HTTP/1.1. Not API. */
@NullMarked
package io.evenkeel.netty.internal.http1;

import org.jspecify.annotations.NullMarked;

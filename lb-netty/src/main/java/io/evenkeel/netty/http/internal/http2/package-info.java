/** The HTTP/2 edge of an exchange. Not API. Confined to the client's event loop. */
@NullMarked
package io.evenkeel.netty.http.internal.http2;

import org.jspecify.annotations.NullMarked;

/** The HTTP/1.0 and HTTP/1.1 edges of an exchange. Not API. Confined to the client's event loop. */
@NullMarked
package io.evenkeel.netty.http.internal.http1;

import org.jspecify.annotations.NullMarked;

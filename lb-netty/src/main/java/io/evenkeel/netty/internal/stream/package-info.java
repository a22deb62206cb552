/**
 * One request and its response, in any version of HTTP and on either side of the proxy. Everything
 * above this package works on streams, so a new protocol only has to implement them.
 */
@NullMarked
package io.evenkeel.netty.internal.stream;

import org.jspecify.annotations.NullMarked;

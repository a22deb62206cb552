/** Admitting a connection. Not API. */
@NullMarked
package io.evenkeel.netty.ingress.internal;

import org.jspecify.annotations.NullMarked;

/** Admitting a connection. Not API. */
@NullMarked
package io.evenkeel.netty.internal.ingress;

import org.jspecify.annotations.NullMarked;

/** Collecting the facts of an exchange or a connection. Not API. */
@NullMarked
package io.evenkeel.netty.internal.access;

import org.jspecify.annotations.NullMarked;

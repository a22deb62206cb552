/** Tests filters without a socket. */
@NullMarked
package io.evenkeel.netty.http.testing;

import org.jspecify.annotations.NullMarked;

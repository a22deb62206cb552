/**
 * What a proxy tells of each HTTP exchange and TCP connection that has ended, as for an access log.
 */
@NullMarked
package io.evenkeel.netty.access;

import org.jspecify.annotations.NullMarked;

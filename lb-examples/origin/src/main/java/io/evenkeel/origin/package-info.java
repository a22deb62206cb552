/** A staged thread-pool web server. Start at {@link io.evenkeel.origin.OriginServer}. */
@NullMarked
package io.evenkeel.origin;

import org.jspecify.annotations.NullMarked;

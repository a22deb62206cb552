/** Opening, keeping and handing out upstream connections. Not API. */
@NullMarked
package io.evenkeel.netty.connection.internal;

import org.jspecify.annotations.NullMarked;

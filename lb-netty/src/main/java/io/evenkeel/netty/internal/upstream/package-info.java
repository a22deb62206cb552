/** Opening, keeping and handing out upstream connections. Not API. */
@NullMarked
package io.evenkeel.netty.internal.upstream;

import org.jspecify.annotations.NullMarked;

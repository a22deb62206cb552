/** Socket and timer plumbing that both proxies share. Not API. */
@NullMarked
package io.evenkeel.netty.internal;

import org.jspecify.annotations.NullMarked;

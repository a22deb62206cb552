/** The bound on the memory that proxies hold for their clients and upstreams. */
@NullMarked
package io.evenkeel.netty.memory;

import org.jspecify.annotations.NullMarked;

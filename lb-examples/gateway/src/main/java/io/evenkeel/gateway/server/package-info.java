/** A running gateway: its ports, pools and proxies, from start to drain. */
@NullMarked
package io.evenkeel.gateway.server;

import org.jspecify.annotations.NullMarked;

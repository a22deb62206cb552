/** Speaking HTTP to an upstream, for exchanges and probes alike. Not API. */
@NullMarked
package io.evenkeel.netty.connection.internal.http;

import org.jspecify.annotations.NullMarked;

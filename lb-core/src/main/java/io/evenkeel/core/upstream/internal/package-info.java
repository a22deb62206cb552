/** Storage that the pool, the test kit and the proxies share. Not API. */
@NullMarked
package io.evenkeel.core.upstream.internal;

import org.jspecify.annotations.NullMarked;

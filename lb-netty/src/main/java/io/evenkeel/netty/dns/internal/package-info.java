/** What is remembered of lookups. Not API. */
@NullMarked
package io.evenkeel.netty.dns.internal;

import org.jspecify.annotations.NullMarked;

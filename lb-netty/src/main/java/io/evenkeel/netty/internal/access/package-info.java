/**
 * Collects the facts of each exchange or TCP connection for access logs and meters.
 *
 * <p>The request path reports to a {@code Recorder}. That is an {@code AccessRecord}, which calls
 * the listeners at the end, or a no-op if the proxy has no listeners. Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.access;

import org.jspecify.annotations.NullMarked;

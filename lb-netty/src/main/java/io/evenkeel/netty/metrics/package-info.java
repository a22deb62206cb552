/**
 * Micrometer meters for backends and proxies, and observations for tracing. Tags come from
 * configuration, never from traffic.
 */
@NullMarked
package io.evenkeel.netty.metrics;

import org.jspecify.annotations.NullMarked;

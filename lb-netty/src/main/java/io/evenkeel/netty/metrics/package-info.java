/**
 * Micrometer meters, and observations for tracing.
 *
 * <p>{@link io.evenkeel.netty.metrics.ProxyMetrics} shows what clients got, by route, and {@link
 * io.evenkeel.netty.metrics.BackendMetrics} what upstreams did; a retry is one request in the first
 * and two in the second. {@link io.evenkeel.netty.metrics.Tracing} is a filter, and costs nothing
 * unless it is added. Tags come from configuration, never from traffic.
 */
@NullMarked
package io.evenkeel.netty.metrics;

import org.jspecify.annotations.NullMarked;

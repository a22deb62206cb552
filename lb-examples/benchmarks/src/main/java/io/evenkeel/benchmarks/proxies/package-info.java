/**
 * Measures the gateway beside other proxies: CPU time, latency, memory and how they scale.
 *
 * <p>Each proxy is pinned to one core, and the load generator and three origins to another. A
 * machine's speed drifts, so the proxies take turns in one-second rounds, and each is compared with
 * its baseline in the same round. The result is the median of those ratios.
 *
 * <p>To measure more, add a line to {@code Workload}, or a {@code Contender} to {@code
 * ProxiesCommand}.
 */
@NullMarked
package io.evenkeel.benchmarks.proxies;

import org.jspecify.annotations.NullMarked;

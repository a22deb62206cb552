/**
 * Balancing HTTP, request by request.
 *
 * <p>An {@link io.evenkeel.netty.http.HttpProxy} checks each request, finds its {@link
 * io.evenkeel.netty.http.Route}, leases an upstream and streams the messages both ways. It can own
 * a client's whole pipeline, or be the last handler in the application's own pipeline.
 *
 * <p>The proxy changes only what an intermediary must: it removes hop-by-hop headers, and sets
 * {@code X-Forwarded-For} and {@code X-Forwarded-Proto}. Its error responses name their cause in
 * {@code Proxy-Status}.
 */
@NullMarked
package io.evenkeel.netty.http;

import org.jspecify.annotations.NullMarked;

/**
 * Balancing HTTP, request by request.
 *
 * <p>An {@link io.evenkeel.netty.http.HttpProxy} checks each request, finds its {@link
 * io.evenkeel.netty.http.Route}, leases an upstream and streams the messages both ways. It can own
 * a client's whole pipeline, or be the last handler in a pipeline of the host's.
 *
 * <p>What the proxy changes in a message is what a hop must: fields that describe one connection
 * go, and {@code X-Forwarded-For} and {@code X-Forwarded-Proto} tell the truth. Its own answers
 * name their cause in {@code Proxy-Status}.
 */
@NullMarked
package io.evenkeel.netty.http;

import org.jspecify.annotations.NullMarked;

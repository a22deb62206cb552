/**
 * The filters that most gateways need.
 *
 * <p>All are built on {@link io.evenkeel.netty.http.exchange.Exchange}, and use nothing that your
 * own filter cannot. Give one to a proxy, where it runs before routing, or to a route. Each is
 * thread-safe, and one that keeps counts shares them wherever the same object is used.
 */
@NullMarked
package io.evenkeel.netty.http.filter;

import org.jspecify.annotations.NullMarked;

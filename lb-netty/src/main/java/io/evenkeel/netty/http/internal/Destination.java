package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.connection.internal.PoolBackend;
import io.evenkeel.netty.http.exchange.RequestKey;
import org.jspecify.annotations.Nullable;

/** Where the requests of one route go. */
public record Destination(String name, PoolBackend backend, @Nullable RequestKey hashKey) {}

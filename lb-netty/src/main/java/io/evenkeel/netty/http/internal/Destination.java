package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.connection.internal.PoolBackend;

/** Where the requests of one route go. */
public record Destination(String name, PoolBackend backend) {}

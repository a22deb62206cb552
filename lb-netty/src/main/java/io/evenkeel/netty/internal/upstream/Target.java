package io.evenkeel.netty.internal.upstream;

import io.evenkeel.netty.internal.memory.Budget;
import io.netty.channel.EventLoop;

/**
 * What all attempts of one request or TCP connection have in common.
 *
 * @param settings the backend's settings as they were when the request began
 * @param http2HeadSize the size of the request's head if the backend speaks HTTP/2, and else 0
 * @param forRelay whether the connection will carry raw bytes, and so must never have been used
 */
public record Target(
    PoolBackend backend,
    BackendSettings settings,
    EventLoop loop,
    Budget budget,
    int http2HeadSize,
    boolean forRelay) {}

package io.evenkeel.origin.http;

import java.net.InetSocketAddress;

/** The two ends of a connection. */
public record Endpoints(InetSocketAddress client, InetSocketAddress server) {}

package io.evenkeel.gateway.workers;

/** An upstream as the admin routes name it. */
record UpstreamName(String pool, String address) {}

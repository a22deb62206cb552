package io.evenkeel.netty.connection;

import io.evenkeel.netty.internal.upstream.RetryRules;

/** Gives the internal rules their public type, so that the rules need not know that type. */
record DefaultRetryPolicy(RetryRules rules) implements RetryPolicy, RetryRules.Source {}

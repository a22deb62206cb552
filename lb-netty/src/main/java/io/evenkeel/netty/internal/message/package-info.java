/** Headers, targets, statuses and gRPC: what holds in every HTTP version. Not API. */
@NullMarked
package io.evenkeel.netty.internal.message;

import org.jspecify.annotations.NullMarked;

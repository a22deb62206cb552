/** A grpc-java load balancer that leases each call from a pool, with lb-core alone. */
@NullMarked
package io.evenkeel.embedding.grpc;

import org.jspecify.annotations.NullMarked;

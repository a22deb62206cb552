/**
 * A pool whose members are a Kubernetes service's endpoints.
 *
 * <p>{@link io.evenkeel.kubernetes.EndpointSliceDiscovery} and its two helpers need only lb-core
 * and the fabric8 client, and can be copied as they are. {@link io.evenkeel.kubernetes.Main} puts
 * an HTTP proxy before such a pool.
 */
@NullMarked
package io.evenkeel.kubernetes;

import org.jspecify.annotations.NullMarked;

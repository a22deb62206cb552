/** An HTTP proxy before a pool whose members are a Kubernetes service's endpoints. */
@NullMarked
package io.evenkeel.kubernetes.proxy;

import org.jspecify.annotations.NullMarked;

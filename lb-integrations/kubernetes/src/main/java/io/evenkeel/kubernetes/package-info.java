/** Gives a pool the endpoints of a Kubernetes service. */
@NullMarked
package io.evenkeel.kubernetes;

import org.jspecify.annotations.NullMarked;

/** A load-balancing policy for grpc-java, named {@code evenkeel}. */
@NullMarked
package io.evenkeel.grpc;

import org.jspecify.annotations.NullMarked;

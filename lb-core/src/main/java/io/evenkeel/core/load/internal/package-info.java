/**
 * What a pool learns from its requests' times: which members are worse than their peers, whether
 * the fleet is busy or overloaded, and when to hedge. Latencies are compared as logarithms, so that
 * a few very slow requests do not decide. The pool's lock guards everything here. This package is
 * not API.
 */
@NullMarked
package io.evenkeel.core.load.internal;

import org.jspecify.annotations.NullMarked;

/** An ordinary Spring Cloud Gateway. */
@NullMarked
package io.evenkeel.springgateway;

import org.jspecify.annotations.NullMarked;

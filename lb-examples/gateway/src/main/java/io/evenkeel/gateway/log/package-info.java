/** The access log, and the JSON form of the process log. */
@NullMarked
package io.evenkeel.gateway.log;

import org.jspecify.annotations.NullMarked;

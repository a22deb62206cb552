/** An HTTP gateway behind the host's own codec and authentication handler. */
@NullMarked
package io.evenkeel.embedding.gateway;

import org.jspecify.annotations.NullMarked;

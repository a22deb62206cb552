/** Bytes held for peers. Not API. */
@NullMarked
package io.evenkeel.netty.internal.memory;

import org.jspecify.annotations.NullMarked;

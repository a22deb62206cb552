/** One class for each Netty behaviour that the library works around, which it names. Not API. */
@NullMarked
package io.evenkeel.netty.internal.channel.workaround;

import org.jspecify.annotations.NullMarked;
